"""Frameworks that find their pages or their actions by convention."""

import pytest

from studyhall.codedocs.analysis.project import analyse
from studyhall.codedocs.analysis.sources import SourceTree
from tests.support.backends import write_project

SERVER = """
--- server/app.py
from flask import Flask
app = Flask(__name__)
@app.get("/api/rooms")
def rooms(): ...
@app.post("/api/rooms")
def add(): ...
@app.get("/api/rooms/<int:id>")
def room(id): ...
@app.delete("/api/rooms/<int:id>")
def remove(id): ...
"""
NEXT = """
--- web/package.json
{"dependencies": {"next": "15", "react": "19", "swr": "2"}}
--- web/app/(staff)/rooms/page.tsx
'use client'
import useSWR from 'swr'
import useSWRMutation from 'swr/mutation'
const fetcher = (...args) => fetch(...args).then(r => r.json())
const post = (url, { arg }) => fetch(url, { method: 'POST', body: JSON.stringify(arg) })
export default function Rooms() {
  const { data } = useSWR<Room[]>('/api/rooms', fetcher)
  const { trigger } = useSWRMutation('/api/rooms', post)
  return <button onClick={() => trigger({ name: 'A' })}>Add</button>
}
--- web/app/(staff)/rooms/[id]/page.tsx
export default async function Room({ params }) {
  const { id } = await params
  const room = await fetch(`/api/rooms/${id}`)
  return <h1>{room.name}</h1>
}
--- web/pages/old/index.jsx
export async function getServerSideProps() {
  return { props: { rooms: await fetch('/api/rooms') } }
}
export default function Old({ rooms }) { return <p>{rooms.length}</p> }
--- web/pages/reindex.jsx
import useSWR from 'swr'
export default function Reindex({ id }) {
  useSWR(id ? `/api/rooms/${id}` : null)
  return <p>Room</p>
}
"""
NUXT = """
--- web/package.json
{"devDependencies": {"nuxt": "3"}}
--- web/composables/useRooms.ts
export const useRooms = () => ({ add: (body) => $fetch('/api/rooms', { method: 'POST', body }) })
--- web/components/room/RemoveButton.vue
<template><button @click="remove">Remove</button></template>
<script setup>
const props = defineProps(['id'])
const remove = () => $fetch(`/api/rooms/${props.id}`, { method: 'DELETE' })
</script>
--- web/pages/rooms/index.vue
<template><button @click="add({})">Add</button></template>
<script setup lang="ts">
const { data } = await useFetch('/api/rooms')
const { add } = useRooms()
</script>
--- web/pages/rooms/[id].vue
<template><RoomRemoveButton :id="route.params.id" /></template>
<script setup>
const route = useRoute()
const { data } = await useAsyncData('room', () => $fetch(`/api/rooms/${route.params.id}`))
</script>
"""
UMI = """
--- web/package.json
{"dependencies": {"umi": "3", "react": "17"}}
--- web/.umirc.ts
import { defineConfig } from 'umi'
export default defineConfig({ routes: [
  { path: '/staff', routes: [{ path: 'rooms', name: '教室', component: './Rooms' }] },
] })
--- web/src/services/rooms.ts
import { request } from 'umi'
export const list = () => request('/api/rooms')
export const add = (data) => request('/api/rooms', { method: 'POST', data })
export const remove = (id) => request(`/api/rooms/${id}`, { method: 'DELETE' })
--- web/src/models/room.ts
import * as api from '@/services/rooms'
export default {
  namespace: 'room',
  effects: {
    *fetch(_, { call, put }) { yield put({ type: 'save', payload: yield call(api.list) }) },
    *add({ payload }, { call }) { yield call(api.add, payload) },
    *remove({ payload }, { call, put }) { yield call(api.remove, payload); yield put({ type: 'fetch' }) },
  },
  reducers: { save(state, { payload }) { return { ...state, list: payload } } },
}
--- web/src/models/account.ts
import { request } from 'umi'
export default { namespace: 'account', effects: { *fetch() { yield request('/api/rooms/7') } } }
--- web/src/pages/Rooms/index.tsx
import { connect } from 'umi'
import { useEffect } from 'react'
const Rooms = ({ dispatch, id }) => {
  useEffect(() => { dispatch({ type: 'room/fetch' }) }, [])
  return <div>
    <Button onClick={() => dispatch({ type: 'room/add', payload: {} })}>Add</Button>
    <Button onClick={() => dispatch({ type: 'room/remove', payload: id })}>Remove</Button>
  </div>
}
export default connect(({ room }) => ({ room }))(Rooms)
"""
ROUTER = """
--- web/src/main.jsx
import Rooms from './Rooms'
createBrowserRouter([{ path: '/rooms', element: <Rooms />, loader: () => fetch('/api/rooms') }])
--- web/src/Rooms.jsx
export default function Rooms() { return <p>{useLoaderData().length}</p> }
"""
LIST, ONE, ADD, REMOVE = "GET /api/rooms", "GET /api/rooms/{id}", "POST /api/rooms", "DELETE /api/rooms/{id}"
CASES = {
    "Next.js and SWR": (
        NEXT,
        {"/rooms": [[LIST], [ADD]], "/rooms/{id}": [[ONE]], "/old": [[LIST]], "/reindex": [[ONE]]},
    ),
    "a loader of React Router": (ROUTER, {"/rooms": [[LIST]]}),
    "Nuxt": (NUXT, {"/rooms": [[LIST], [ADD]], "/rooms/{id}": [[ONE], [REMOVE]]}),
    "Umi and dva": (UMI, {"/staff/rooms": [[LIST], [ADD], [REMOVE, LIST]]}),
}


@pytest.mark.parametrize("name", CASES)
def test_each_route_has_its_features_and_their_endpoints(tmp_path, name):
    listing, expected = CASES[name]
    project = analyse(SourceTree(write_project(tmp_path, SERVER + listing)))
    found = {
        page.route: [[request.endpoint for request in feature.requests] for feature in page.features]
        for page in project.pages
        if page.kind == "page"
    }
    assert found == expected
