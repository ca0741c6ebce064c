# A sample midterm, and questions that the sample class asks, each with the number of students who ask it.
paper:
  title: "Midterm (sample)"
  questions:
    - {id: "1", type: single, text: "What does 7 // 2 give?", options: {A: "3.5", B: "3", C: "4"}, answer: B, points: 2, tags: [variables]}
    - {id: "2", type: single, text: 'What is the slice "python"[1:3]?', options: {A: "py", B: "yth", C: "yt"}, answer: C, points: 2, tags: [strings]}
    - {id: "3", type: single, text: "What does items.sort() return?", options: {A: the sorted list, B: None, C: a copy}, answer: B, points: 3, tags: [lists]}
    - {id: "4", type: single, text: "What does reading a missing key of a dictionary do?", options: {A: raises KeyError, B: gives None, C: adds the key}, answer: A, points: 3, tags: [dictionaries], explanation: "Use get to have a default instead."}
    - {id: "5", type: single, text: "How many times does for i in range(2, 5) run?", options: {A: "3", B: "4", C: "5"}, answer: A, points: 2, tags: [loops]}
    - {id: "6", type: single, text: "When is a function's default argument created?", options: {A: on every call, B: on the first call, C: when the function is defined}, answer: C, points: 4, tags: [functions]}
    - {id: "7", type: single, text: "Which keyword makes a function a generator?", options: {A: return, B: yield, C: lambda}, answer: B, points: 2, tags: [functions]}
    - {id: "8", type: single, text: "Which block runs only if no exception was raised?", options: {A: finally, B: except, C: else}, answer: C, points: 2, tags: [exceptions]}
asked:
  "What is the difference between a list and a tuple?": 4
  "When should I use a tuple instead of a list?": 2
  "What is a decorator?": 3
  "How do decorators work?": 2
  "Why do I get a KeyError from my dictionary?": 3
  "How do I read a file line by line?": 2
  "What happens if my homework is late?": 1
  "How do I write a regular expression?": 3
  "What are regular expressions for?": 1
  "How do I undo a commit in Git?": 2
  "How do I plot a chart with matplotlib?": 1
