import json
from types import SimpleNamespace

from studyhall.evals import interview_answers, short_answers
from studyhall.evidence import Judge

QUESTION = "Explain how a list differs from a tuple."
POINTS = ["Lists are mutable", "Tuples can be dictionary keys"]
ANSWERS = [". ".join(POINTS), POINTS[0], "Round brackets look nicer.", ""]


def evaluate(kind, folder, rows):
    (folder / "answers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return kind.evaluate(folder, SimpleNamespace(judge=Judge(None)))


def test_short_answer_predictions_owe_nothing_to_the_labels(tmp_path):
    shared = {"question_id": "q", "question": QUESTION, "rubric": "\n".join(POINTS), "max_score": 4}
    right, backwards = (
        evaluate(
            short_answers,
            tmp_path,
            [
                {"id": str(n), "answer": answer, "score": scores[n], **shared}
                for n, answer in enumerate(ANSWERS)
            ],
        )
        for scores in ([4, 2, 0, 0], [0, 2, 4, 0])
    )
    assert right.predictions == backwards.predictions == {"0": 4, "1": 2, "2": 0, "3": 0}
    assert right.figures["unseen_rmse"] == 0 < backwards.figures["unseen_rmse"]


def test_interview_tags_are_counted(tmp_path):
    rows = [
        {"id": str(n), "question": QUESTION, "key_points": POINTS, "answer": answer, "tag": "weak"}
        for n, answer in enumerate(ANSWERS)
    ]
    report = evaluate(interview_answers, tmp_path, rows)
    assert list(report.predictions.values()) == ["excellent", "adequate", "weak", "no_answer"]
    assert (report.figures["accuracy"], report.figures["weak_tagged_excellent"]) == (0.25, 1)


def test_sure_drafts_and_their_misses_are_counted(tmp_path):
    """Twins of a marked answer are sure. The grader gave one in eight of them the opposite mark."""
    shared = {"question_id": "q", "question": QUESTION, "reference": POINTS[0], "max_score": 1}
    rows = [{"id": str(n), "answer": POINTS[0], "score": int(n > 0), **shared} for n in range(8)]
    figures = evaluate(short_answers, tmp_path, rows).figures
    assert (figures["unseen_sure_share"], figures["unseen_sure_off_by_more_than_half"]) == (0, None)
    assert (figures["unseen_auc"], figures["unseen_right_side"]) == (0.5, 7 / 8)
    assert figures["quarter_sure_share"] > 0.5
    assert figures["quarter_sure_off_by_more_than_half"] == 1 / 6


def test_a_question_with_no_key_is_skipped(tmp_path):
    row = {"id": "1", "question_id": "q", "question": QUESTION, "answer": "So.", "score": 1, "max_score": 1}
    report = evaluate(short_answers, tmp_path, [row])
    assert (report.figures["skipped"], report.predictions) == (1, {"1": None})
