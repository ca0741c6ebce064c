<template>
  <el-button v-permission="'loan:lend'" @click="open = true">借出</el-button>
  <el-table :data="loans">
    <el-table-column label="书名" prop="title" />
    <el-table-column label="应还日期" prop="dueOn" />
    <el-table-column label="操作">
      <template #default="{ row }">
        <el-button v-permission="'loan:return'" @click="giveBack(row)">归还</el-button>
      </template>
    </el-table-column>
  </el-table>
  <el-dialog v-model="open" title="借出图书">
    <el-form :model="form">
      <el-form-item label="读者编号" prop="readerId" required><el-input v-model="form.readerId" /></el-form-item>
      <el-form-item label="图书编号" prop="bookId" required><el-input v-model="form.bookId" /></el-form-item>
    </el-form>
    <template #footer><el-button type="primary" @click="submit">确定</el-button></template>
  </el-dialog>
</template>

<script setup>
import { onMounted, reactive, ref } from 'vue'
import { lend, listLoans, takeBack } from '../api'

const loans = ref([])
const open = ref(false)
const form = reactive({ readerId: '', bookId: '' })

async function load() {
  loans.value = (await listLoans()).data
}

async function submit() {
  await lend(form)
  open.value = false
  load()
}

async function giveBack(loan) {
  await takeBack(loan.id)
  load()
}

onMounted(load)
</script>
