import axios from 'axios'

const client = axios.create({ baseURL: '/api' })

export const listBooks = (params) => client.get('/books', { params })
export const addBook = (book) => client.post('/books', book)
export const updateBook = (book) => client.put(`/books/${book.id}`, book)
export const removeBook = (id) => client.delete(`/books/${id}`)
export const listLoans = () => client.get('/loans')
export const lend = (loan) => client.post('/loans', loan)
export const takeBack = (id) => client.post(`/loans/${id}/return`)
