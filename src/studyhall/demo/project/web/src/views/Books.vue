<template>
  <el-form inline>
    <el-form-item label="书名"><el-input v-model="query.title" /></el-form-item>
    <el-button @click="load">搜索</el-button>
  </el-form>
  <el-button v-permission="'book:edit'" @click="edit({})">新增</el-button>
  <el-table :data="books">
    <el-table-column label="书名" prop="title" />
    <el-table-column label="在馆册数" prop="stock" />
    <el-table-column label="操作">
      <template #default="{ row }">
        <el-button v-permission="'book:edit'" @click="edit(row)">修改</el-button>
        <el-button v-permission="'book:remove'" @click="remove(row)">删除</el-button>
      </template>
    </el-table-column>
  </el-table>
  <el-dialog v-model="open" title="图书">
    <el-form :model="form" :rules="rules">
      <el-form-item label="书名" prop="title"><el-input v-model="form.title" maxlength="100" /></el-form-item>
      <el-form-item label="ISBN" prop="isbn"><el-input v-model="form.isbn" /></el-form-item>
      <el-form-item label="在馆册数" prop="stock"><el-input-number v-model="form.stock" :min="0" /></el-form-item>
    </el-form>
    <template #footer><el-button type="primary" @click="save">保存</el-button></template>
  </el-dialog>
</template>

<script setup>
import { ElMessageBox } from 'element-plus'
import { onMounted, reactive, ref } from 'vue'
import { addBook, listBooks, removeBook, updateBook } from '../api'

const query = reactive({ title: '' })
const books = ref([])
const open = ref(false)
const form = ref({})
const rules = {
  title: [{ required: true, message: '请填写书名' }],
  isbn: [{ required: true, message: '请填写 ISBN' }, { pattern: /^\d{13}$/, message: 'ISBN 应为 13 位数字' }]
}

async function load() {
  books.value = (await listBooks(query)).data
}

function edit(book) {
  form.value = { ...book }
  open.value = true
}

async function save() {
  await (form.value.id ? updateBook(form.value) : addBook(form.value))
  open.value = false
  load()
}

async function remove(book) {
  await ElMessageBox.confirm('确定删除这本书吗？')
  await removeBook(book.id)
  load()
}

onMounted(load)
</script>
