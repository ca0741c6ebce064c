# A sample midterm, and questions that the sample class asks, each with the number of students who ask it.
paper:
  title: "期中考试（示例）"
  questions:
    - {id: "1", type: single, text: "7 // 2 的结果是什么？", options: {A: "3.5", B: "3", C: "4"}, answer: B, points: 2, tags: [变量]}
    - {id: "2", type: single, text: '切片 "python"[1:3] 的结果是什么？', options: {A: "py", B: "yth", C: "yt"}, answer: C, points: 2, tags: [字符串]}
    - {id: "3", type: single, text: "items.sort() 返回什么？", options: {A: 排好序的列表, B: None, C: 列表的副本}, answer: B, points: 3, tags: [列表]}
    - {id: "4", type: single, text: "读取字典中不存在的键会怎样？", options: {A: 抛出 KeyError, B: 得到 None, C: 自动添加这个键}, answer: A, points: 3, tags: [字典], explanation: "想得到默认值，可以用 get。"}
    - {id: "5", type: single, text: "for i in range(2, 5) 会循环几次？", options: {A: "3", B: "4", C: "5"}, answer: A, points: 2, tags: [循环]}
    - {id: "6", type: single, text: "函数的默认参数在什么时候创建？", options: {A: 每次调用时, B: 第一次调用时, C: 定义函数时}, answer: C, points: 4, tags: [函数]}
    - {id: "7", type: single, text: "哪个关键字能让函数成为生成器？", options: {A: return, B: yield, C: lambda}, answer: B, points: 2, tags: [函数]}
    - {id: "8", type: single, text: "哪个代码块只在没有发生异常时执行？", options: {A: finally, B: except, C: else}, answer: C, points: 2, tags: [异常]}
asked:
  "列表和元组有什么区别？": 4
  "什么时候该用元组而不是列表？": 2
  "什么是装饰器？": 3
  "装饰器怎么用？": 2
  "字典报 KeyError 是为什么？": 3
  "怎么逐行读取文件？": 2
  "作业迟交会怎么样？": 1
  "正则表达式怎么写？": 3
  "正则表达式是什么？": 1
  "Git 怎么撤销提交？": 2
  "怎么用 matplotlib 画图？": 1
