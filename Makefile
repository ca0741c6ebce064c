# Needs only python3 (3.11 or later) and make.
PYTHON ?= python3
BIN := .venv/bin
UV := $(or $(shell command -v uv),.uv/bin/uv)
CHECK_PYTHON := $(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit( \
	"Studyhall needs Python 3.11 or later, not %d.%d. Name a newer one: make setup PYTHON=python3.13" \
	% sys.version_info[:2])'

.PHONY: setup ocr demo test test-install test-lowest check lock codemirror

setup: .venv/installed

ocr: setup | $(UV)
	$(UV) pip install --python $(BIN)/python -c requirements.lock -e ".[ocr]"

demo: setup
	$(BIN)/studyhall demo $(if $(PORT),--port $(PORT))

# One more than the two cores of CI, since many tests wait for a server or a browser.
test: setup
	$(BIN)/pytest -q -n 3 --dist worksteal

test-install: setup | $(UV)
	PATH="$$PATH:$(CURDIR)/.uv/bin" $(BIN)/pytest -q tests/install

# Between them, these tests use every dependency but pyeryx, which needs Python 3.12.
LOWEST_TESTS := $(addprefix tests/, \
	accounts/test_accounts.py assistant/test_chat.py codedocs/analysis core/test_env_file.py \
	db/test_database.py diagnosis/test_python.py documents encoder exams/display/test_wording.py \
	exams/gradebook exams/grading/test_grade_command.py \
	exams/review/test_marking.py exams/sheets/test_reading.py knowledge/search llm/test_replies.py \
	llm/test_tools.py local_model/installing local_model/running/test_engine.py mcp_servers \
	server/test_chat_processes.py server/test_monitoring.py \
	web/test_web.py websearch \
	diagnosis/test_c_examiner.py::test_a_slip_is_told_from_its_correct_neighbour \
	local_model/test_model_command.py::test_install_a_refused_replacement_and_remove \
	backup/test_backup.py::test_a_school_moves_to_postgresql_and_back_and_carries_on \
	cli/test_commands.py::test_the_demo_answers_in_both_languages_from_a_folder_of_its_own \
	projects/test_course_projects.py::test_an_analysis_that_takes_too_long_is_ended) \
	-k "not browser and not scanned_resume"
# The locked reportlab would raise pillow above its floor.
LOWEST_TOOLS = $(shell grep -E '^(pytest|pytest-xdist|hypothesis|playwright)==' requirements.lock) "reportlab>=4.4"

test-lowest: | $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) .venv-lowest
	$(UV) pip install --quiet --python .venv-lowest --resolution lowest-direct -e ".[ocr]" $(LOWEST_TOOLS)
	.venv-lowest/bin/pytest -q -n 3 --dist worksteal $(LOWEST_TESTS)

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

lock: | $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 pyproject.toml --group dev \
		--no-header --no-annotate -o requirements.lock

# The bundle is committed, so only whoever changes it needs Node.
codemirror:
	cd tools/codemirror && npm ci --no-audit --no-fund && node build.js

.venv/installed: pyproject.toml requirements.lock | $(UV)
	@test -x $(BIN)/python || ($(CHECK_PYTHON) && $(UV) venv --python $(PYTHON) .venv)
	@echo "Installing into .venv. The first time, this takes a minute or two."
	@$(UV) pip install --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	@touch $@

# Debian's python3 may lack venv or pip, so either will do.
.uv/bin/uv:
	@test -x $(BIN)/python || $(CHECK_PYTHON)
	@echo "Fetching uv, the installer, into .uv."
	@($(PYTHON) -m venv .uv >/dev/null 2>&1 && .uv/bin/python -m pip install --quiet uv) \
		|| (rm -rf .uv && $(PYTHON) -m pip install --quiet --target .uv uv) \
		|| (echo "uv could not be fetched. Check the network, or install python3-venv or uv, and try again." >&2; exit 1)
