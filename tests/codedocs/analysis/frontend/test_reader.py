import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.codedocs.analysis.facts import Backend, Endpoint
from studyhall.codedocs.analysis.frontend.reader import analyse_frontend
from studyhall.codedocs.analysis.frontend.sfc import split_component
from studyhall.codedocs.analysis.sources import SourceTree

ROUTES = ["GET /notes", "POST /notes", "PUT /notes/{id}", "DELETE /notes/{id}", "DELETE /notes/all"]
BACKEND = Backend(
    (), tuple(Endpoint(*key.split(), "x", 1, "", (), (), (), False, (), (), (), ()) for key in ROUTES), (), ()
)


@pytest.fixture
def read(tmp_path):
    def read(files):
        for name, content in files.items():
            path = tmp_path / "src" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")
        return analyse_frontend(SourceTree(tmp_path), BACKEND)

    return read


def sent(frontend):
    features = (feature for page in frontend.pages for feature in page.features if feature.requests)
    return {feature.label: [request.endpoint for request in feature.requests] for feature in features}


def vue(template, script):
    return f"<template>{template}</template>\n<script>import axios from 'axios'\n{script}</script>"


CASES = {
    "a menu command picks a branch, and a literal path beats a parameter": (
        {
            "views/A.vue": vue(
                """<el-dropdown @command="run"><el-dropdown-menu><el-dropdown-item command="one">One
                </el-dropdown-item><el-dropdown-item command="all">All</el-dropdown-item></el-dropdown-menu>
                </el-dropdown>""",
                """export default {methods: {run(what) { switch (what) {
                case 'one': axios.delete('/notes/' + this.id); break
                case 'all': axios.delete('/notes/all') }}}}""",
            )
        },
        {"One": ["DELETE /notes/{id}"], "All": ["DELETE /notes/all"]},
    ),
    "a Vuex action, a prototype function and a translated label": (
        {
            "main.js": """import axios from 'axios'
                Vue.prototype.$wipe = url => axios({url, method: 'delete'})""",
            "store/notes.js": """import axios from 'axios'
                export default {actions: {add: () => axios.post('/notes')}}""",
            "locales/en.json": '{"note": {"add": "Add"}}',
            "views/A.vue": vue(
                """<p><a @click="$store.dispatch('notes/add')">{{ $t('note.add') }}</a>
                <a v-if="a <b" @click="$wipe('notes/all')">Wipe</a></p>""",
                "export default {}",
            ),
        },
        {"Add": ["POST /notes"], "Wipe": ["DELETE /notes/all"]},
    ),
    "a Pinia store, and a child's dialog opened through a ref": (
        {
            "notes.js": """import axios from 'axios'; export const useNotes = defineStore('n', {actions: {
                save(note) { return note.id ? axios.put(`/notes/${note.id}`) : axios.post('/notes') }}})""",
            "Editor.vue": """<template><el-dialog v-model="shown">
                <button @click="notes.save(note)">OK</button>
                </el-dialog></template><script setup>import {useNotes} from './notes'
                const notes = useNotes(), shown = ref(false), note = ref({})
                defineExpose({open(given) { note.value = given; shown.value = true }})</script>""",
            "views/A.vue": """<template><button @click="editor.open({})">New</button><Editor ref="editor" />
                <button v-for="row in rows" @click="editor.open(row)">Edit</button></template>
                <script setup>import Editor from '@/Editor.vue'; const editor = ref()</script>""",
        },
        {"New": ["POST /notes"], "Edit": ["PUT /notes/{id}"]},
    ),
    "a hook's query loads, and only the mutation that is taken counts": (
        {
            "client.ts": """export class Notes {
                static list() { return request(api, {method: 'GET', url: '/notes'}) }
                static drop(id: string) { return request(api, {method: 'DELETE', url: '/notes/{id}'}) } }""",
            "useNotes.ts": """import {Notes} from './client'
                export default () => { useQuery({queryFn: Notes.list})
                return {drop: useMutation({mutationFn: Notes.drop}),
                        add: useMutation({mutationFn: () => fetch('/notes', {method: 'POST'})})} }""",
            "pages/A.tsx": """import useNotes from '../useNotes'; export default function A() {
                const {drop} = useNotes()
                const columns = [{title: 'x', render: row => <a onClick={() => drop.mutate(row.id)}>Drop</a>}]
                return <Table columns={columns} /> }""",
        },
        {"(load)": ["GET /notes"], "Drop": ["DELETE /notes/{id}"]},
    ),
    "a context, a Zustand store, and a base that the deployment strips": (
        {
            "context.jsx": """export const Notes = createContext(); export const Provider = () =>
                <Notes.Provider value={{add: () => fetch('/api/notes', {method: 'POST'})}} />""",
            "store.js": """import {create} from 'zustand'
                export const useStore = create(() => ({load: () => fetch('/api/notes')}))""",
            "pages/A.jsx": """import {Notes} from '../context'; import {useStore} from '../store'
                export default () => { const {add} = useContext(Notes); const load = useStore(s => s.load)
                useEffect(() => { load() }, []); return <form onSubmit={add}><button>Add</button></form> }""",
        },
        {"(load)": ["GET /notes"], "Add": ["POST /notes"]},
    ),
    "RTK Query": (
        {
            "api.js": """export const {useListQuery, useAddMutation} = createApi({
                baseQuery: fetchBaseQuery({baseUrl: '/notes'}), endpoints: build => ({
                list: build.query({query: () => '/'}),
                add: build.mutation({query: () => ({url: '', method: 'POST'})})})})""",
            "pages/A.jsx": """import {useListQuery, useAddMutation} from '../api'
                export default () => {
                useListQuery(); const [add] = useAddMutation();
                return <button onClick={add}>Add</button> }""",
        },
        {"(load)": ["GET /notes"], "Add": ["POST /notes"]},
    ),
    "a class component's modal": (
        {
            "pages/A.jsx": """import axios from 'axios'; export default class A extends Component {
                state = {open: false}; save = () => axios.post('/notes')
                render() { return <div><Button onClick={() => this.setState({open: true})}>New</Button>
                <Modal visible={this.state.open} onOk={this.save} /></div> } }"""
        },
        {"New": ["POST /notes"]},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_idioms(read, case):
    files, expected = CASES[case]
    assert sent(read(files)) == expected


def test_routes_schemas_and_guards(read):
    [page] = read(
        {
            "App.jsx": """import A from './A'; export default () =>
                <Routes><Route path="notes">
                <Route path=":id" element={<Guard><A /></Guard>} /></Route></Routes>""",
            "A.jsx": """const schema = z.object({title: z.string().min(1, 'Needed').max(40)})
                export default function A() { const form = useForm({resolver: zodResolver(schema)})
                return <form onSubmit={form.handleSubmit(() => fetch('/notes', {method: 'POST'}))}>
                <h1>Note</h1><label>Title</label><input {...form.register('title')} />
                {hasPermission('note:add') && <button type="submit">Save</button>}</form> }""",
        }
    ).pages
    [save] = page.features
    [title] = save.fields
    assert (page.route, page.title, title.label, save.line) == ("/notes/{id}", "Note", "Title", 5)
    assert [(check.kind, check.value) for check in title.checks] == [("required", ""), ("max_length", "40")]
    assert [permission.value for permission in save.permissions] == ["note:add"]


def test_what_cannot_be_resolved_is_listed(read):
    script = (
        "export default {created() { axios.get(this.somewhere); axios.get('/other'); axios.get('/notes') }}"
    )
    reasons = [gap.reason.key for gap in read({"views/A.vue": vue("<p/>", script)}).unresolved]
    assert reasons == ["codedocs.unknown_url", "codedocs.no_endpoint"]


def test_code_nested_too_deeply_spoils_only_its_page(read):
    deep = "export default {created() { axios.get(" + "(" * 3000 + "1" + ")" * 3000 + ") }}"
    sound = "export default {created() { axios.get('/notes') }}"
    frontend = read({"views/A.vue": vue("<p/>", deep), "views/B.vue": vue("<p/>", sound)})
    assert sent(frontend) == {"(load)": ["GET /notes"]}
    assert [gap.file for gap in frontend.unresolved] == ["src/views/A.vue"]


@given(st.lists(st.sampled_from(["<a>", "</a>", "</b>", "<b/>", "<", "{{", "}}", "x", "\n", "<Input>"])))
def test_broken_markup_never_hides_the_script(pieces):
    template = "".join(piece + " " for piece in pieces) + "}}"
    [script] = split_component(f"<template>{template}</template>\n<script>go()</script>").scripts
    assert script.source == "\n" * (template.count("\n") + 1) + "go()"
