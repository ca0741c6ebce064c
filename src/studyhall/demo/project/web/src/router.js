import { createRouter, createWebHistory } from 'vue-router'

const routes = [
  {
    path: '/catalogue',
    meta: { title: '馆藏' },
    children: [{ path: 'books', component: () => import('./views/Books.vue'), meta: { title: '图书管理' } }]
  },
  {
    path: '/desk',
    meta: { title: '流通' },
    children: [{ path: 'loans', component: () => import('./views/Loans.vue'), meta: { title: '借阅管理' } }]
  }
]

export default createRouter({ history: createWebHistory(), routes })
