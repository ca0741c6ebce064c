# What programs and stored data rely on. docs/upgrading.md says how to add to it.
chat_turns.events:
  takes: {(whole): array of-object}
codedocs --config:
  takes: {steps: object of-object required}
  takes.steps.*: {command: 'array min:1 of-string required', timeout: 'default:3600 min:0 number'}
codedocs .codedocs/STEP/*.json:
  takes: {inputs: 'default: string', maker: 'default: string', outputs: object of-string, overtaken: object of-string, replaces: object of-string}
codedocs business.json:
  takes: {modules: object of-object required}
  takes.modules.*: {processed: integer required, status: =done =partial =pending required, total: integer required}
codedocs features/*.json:
  takes: {app: 'default: string', endpoints: array of-object, features: array of-object, file: required string, kind: =api =page required, menu: array of-string, permissions: array of-object, route: 'default: string', stem: required string, tables: object of-string, title: required string, unresolved: array of-object}
  takes.endpoints[]: {file: required string, hops: array of-object required, inputs: array of-object required, line: integer required, method: required string, path: required string, permissions: array of-object required, reads: array of-string required, rules: array of-object required, summary: required string, transactional: boolean required, unresolved: array of-object required, writes: array of-string required}
  takes.endpoints[].hops[]: {calls: array of-integer, file: required string, kind: =endpoint =query =service =table required, line: integer required, name: required string, writes: array of-string}
  takes.endpoints[].inputs[]: {checks: array of-object required, description: required string, file: required string, line: integer required, name: required string, place: =body =file =form =header =path =query required, type: required string}
  takes.endpoints[].inputs[].checks[]: {kind: =above =below =email =max =max_length =min =min_length =one_of =other =pattern =required required, message: 'default: string', value: 'default: string'}
  takes.endpoints[].permissions[]: {file: required string, kind: =check =login =permission =public =role required, line: integer required, value: required string}
  takes.endpoints[].rules[]: {condition: required string, error: required string, file: required string, line: integer required, message: required string}
  takes.endpoints[].unresolved[]: {file: required string, line: integer required, reason: object required}
  takes.endpoints[].unresolved[].reason: {key: required string, params: object}
  takes.features[]: {fields: array of-object, file: required string, finished_by: array of-object, goes_to: 'default: string', has_text: 'boolean default:true', label: required string, line: integer required, notices: array of-object, permissions: array of-object, requests: array of-object, within: 'default: string'}
  takes.features[].fields[]: {checks: array of-object required, file: required string, label: required string, line: integer required, name: required string}
  takes.features[].fields[].checks[]: {kind: =above =below =email =max =max_length =min =min_length =one_of =other =pattern =required required, message: 'default: string', value: 'default: string'}
  takes.features[].notices[]: {file: required string, kind: =confirm =refuse required, line: integer required, text: required string}
  takes.features[].permissions[]: {file: required string, kind: =check =login =permission =public =role required, line: integer required, value: required string}
  takes.features[].requests[]: {endpoint: null string, hops: array of-object required, is_link: 'boolean default:false', method: required string, refresh: 'boolean default:false', url: required string}
  takes.features[].requests[].hops[]: {file: required string, line: integer required, name: required string}
  takes.permissions[]: {file: required string, kind: =check =login =permission =public =role required, line: integer required, value: required string}
  takes.unresolved[]: {file: required string, line: integer required, reason: object required}
  takes.unresolved[].reason: {key: required string, params: object}
context of exam:
  takes: {answers: object of-string, course: null string, exam_id: null string, sheets: array of-object, student_id: null string}
  takes.sheets[]: {answers: object of-string, student_id: null string}
context of interview:
  takes: {action: '=answer =end =repeat =skip default:answer', length: '=full =short default:short', project_id: 'max:200 min:1 null string', project_questions: 'array max:50 of-object', resume_result: object, resume_review_id: null string, topic: =algorithms =databases =frontend =java =llm =python =systems null, turn: integer null, weak_points: 'array max:50 of-string'}
  takes.project_questions[]: {concept: 'max:200 min:1 required string', points: 'array max:6 min:1 of-object required', text: 'max:1000 min:1 required string'}
  takes.project_questions[].points[]: {follow_up: 'default: max:1000 string', text: 'max:1000 min:1 required string'}
  takes.resume_result: {resume_review_id: null string}
context of resume:
  takes: {direction: =data =devops =frontend =java =llm =mobile =python =systems =testing null, job: null string, resume_review_id: null string, resume_text: null string}
exam_answers.content:
  takes: {doubts: array of-object, original: null string, pictures: array of-string, repairs: array of-object, text: 'default: string'}
  takes.doubts[]: {key: required string, params: object}
  takes.repairs[]: {key: required string, params: object}
exam_answers.draft:
  takes: {cause: null object, confidence: 'max:1 min:0 number required', evidence: array of-object, judged_by: =encoder =model =rule =sandbox =teacher =terms null required, max: number required string, needs_review: boolean required, score: null number required string}
  takes.cause: {key: required string, params: object}
  takes.evidence[]: {detail: 'default: string', message: object required, outcome: =met =missed =note =partial =warning required, span: 'array max:2 min:2 null', teacher_only: 'boolean default:false'}
  takes.evidence[].message: {key: required string, params: object}
exam_answers.final_feedback:
  takes: {answer: required string, comment: required string, evidence: array of-object required, max: number required string}
  takes.evidence[]: {detail: 'default: string', message: object required, outcome: =met =missed =note =partial =warning required, span: 'array max:2 min:2 null', teacher_only: 'boolean default:false'}
  takes.evidence[].message: {key: required string, params: object}
exam_submissions.sheet:
  takes: {answers: object of-object, name: null string, source: required string, student_id: null string, unassigned: array of-string}
  takes.answers.*: {doubts: array of-object, original: null string, pictures: array of-string, repairs: array of-object, text: 'default: string'}
  takes.answers.*.doubts[]: {key: required string, params: object}
  takes.answers.*.repairs[]: {key: required string, params: object}
exams.paper:
  takes: {instructions: 'default: string', questions: 'array max:1000 min:1 of-object required', title: 'max:200 min:1 required string'}
  takes.questions[](blank): {answer: array of-array of-of-string required, any_order: 'boolean default:false', case_sensitive: boolean null, explanation: 'default: string', id: 'max:40 min:1 required string', pictures: array of-string, points: 'max:10000 min:0 number required string', tags: array of-string, text: 'min:1 required string', type: '=blank default:blank'}
  takes.questions[](code): {compiler_flags: array of-string, exact: 'boolean default:false', explanation: 'default: string', forbidden: 'array max:100 of-string', id: 'max:40 min:1 required string', language: =c =cpp =java =python required, memory_limit: 'integer max:4096 min:16 null', partial_credit: 'boolean default:true', pictures: array of-string, points: 'max:10000 min:0 number required string', setup: 'default: string', solution: 'default: string', starter: 'default: string', tags: array of-string, tests: 'array max:200 of-object', text: 'min:1 required string', time_limit: 'max:60 min:0 null number', type: '=code default:code'}
  takes.questions[](code).tests[]: {call: null string, expect: null string, hidden: 'boolean default:false', input: 'default: string', output: null string, weight: 'default:1 max:10000 min:0 number string'}
  takes.questions[](multiple): {answer: array of-string required, explanation: 'default: string', id: 'max:40 min:1 required string', options: object required, partial_credit: 'boolean default:false', pictures: array of-string, points: 'max:10000 min:0 number required string', tags: array of-string, text: 'min:1 required string', type: '=multiple default:multiple'}
  takes.questions[](short): {explanation: 'default: string', id: 'max:40 min:1 required string', pictures: array of-string, points: 'max:10000 min:0 number required string', reference: 'default: string', rubric: array of-object, tags: array of-string, text: 'min:1 required string', type: '=short default:short'}
  takes.questions[](short).rubric[]: {point: 'min:1 required string', points: 'max:10000 min:0 number required string'}
  takes.questions[](single): {answer: null required string, explanation: 'default: string', id: 'max:40 min:1 required string', options: object required, pictures: array of-string, points: 'max:10000 min:0 number required string', tags: array of-string, text: 'min:1 required string', type: '=single default:single'}
  takes.questions[](true_false): {answer: boolean null required, explanation: 'default: string', id: 'max:40 min:1 required string', pictures: array of-string, points: 'max:10000 min:0 number required string', tags: array of-string, text: 'min:1 required string', type: '=true_false default:true_false'}
exams.published_paper:
  takes: {}
interview_questions.question:
  takes: {concept: 'max:200 min:1 required string', difficulty: 'default:2 integer max:3 min:1', points: 'array max:6 min:1 of-object required', text: 'max:1000 min:1 required string', topic: =algorithms =databases =frontend =java =llm =python =systems required}
  takes.points[]: {follow_up: 'default: max:1000 string', text: 'max:1000 min:1 required string'}
interviews.state:
  takes: {background: object required, language: =en =zh required, length: =full =short required, questions: object of-array of-of-object required, seed: integer required, turns: array of-object}
  takes.background: {direction: 'default: string', doubts: array of-object, job: 'default: string', job_skills: array of-string, listed_skills: array of-string, projects: array of-object, review_id: null string, skills: array of-string}
  takes.background.doubts[]: {question: required string, quote: required string}
  takes.background.projects[]: {claims: array of-string required, name: required string, skills: array of-string required}
  takes.questions.*[]: {aspects: array of-string, concept: 'max:200 min:1 required string', difficulty: 'default:2 integer', fit: 'default:0 number', id: required string, points: 'array max:6 min:1 of-object required', seen: 'boolean default:false', skills: array of-string, text: 'max:1000 min:1 required string', topic: =algorithms =databases =frontend =java =llm =python =systems null, weak_point: 'default: string'}
  takes.questions.*[].points[]: {follow_up: 'default: max:1000 string', text: 'max:1000 min:1 required string'}
  takes.turns[]: {point: integer null, question_id: 'default: string', reply: null object, said: 'default: string', stage: =closing =finished =project =technical =warmup required}
  takes.turns[].reply: {action: =answer =end =repeat =skip required, fallback_used: 'boolean default:false', marks: array of-object, method: =encoder =model =terms null, tag: =adequate =excellent =no_answer =weak null, text: 'default: string'}
  takes.turns[].reply.marks[]: {credit: number required, quote: 'default: string', state: =contradicted =met =missed =partly required}
jobs.error:
  takes: {key: required string, params: object}
jobs.kind:
  takes: {exam_grading: handled, material_upload: handled, material_vectors: handled, project: handled}
material_uploads.files:
  takes: {(whole): array of-array of-of-string}
material_uploads.refusals:
  takes: {(whole): array of-object}
  takes[]: {key: required string, params: object}
material_uploads.remarks:
  takes: {(whole): array of-object}
  takes[]: {key: required string, params: object}
materials.unread_pages:
  takes: {(whole): array of-integer}
notebook_retries.retry:
  takes: {answer: required string, evidence: array of-object required, is_estimate: boolean required, max: number required string, of: required string, score: null number required string, solved: boolean required}
  takes.evidence[]: {detail: 'default: string', message: object required, outcome: =met =missed =note =partial =warning required, span: 'array max:2 min:2 null', teacher_only: 'boolean default:false'}
  takes.evidence[].message: {key: required string, params: object}
passages.parts:
  takes: {(whole): array of-object}
  takes[]: {inline_code: array of-array, kind: =code =heading =item =paragraph =table required, language: 'default: string', level: 'default:0 integer', text: required string}
projects.questions:
  takes: {(whole): object of-array of-of-object}
  takes.*[]: {concept: 'max:200 min:1 required string', points: 'array max:6 min:1 of-object required', text: 'max:1000 min:1 required string'}
  takes.*[].points[]: {follow_up: 'default: max:1000 string', text: 'max:1000 min:1 required string'}
projects.skills:
  takes: {(whole): object of-object}
  takes.*: {file: required string, line: integer required, only_declared: 'boolean default:false'}
projects.summary:
  takes: {dictionary: required string, endpoints: integer required, index: required string, pages: integer required, stacks: array of-string required, tables: integer required, unresolved: integer required}
qa_memories.memory:
  takes: {course_id: null string, recent: array of-object, summary: array of-string}
  takes.recent[]: {answer: required string, passage_ids: array of-integer, question: required string}
resume_reviews.review:
  takes: {assessments: object of-object required, digests: array of-string, direction: =data =devops =frontend =java =llm =mobile =python =systems =testing required, issues: array of-object required, resume: object required, source: required string, summary: 'default: string', target: object required, weighted_score: number required, weights: object required}
  takes.assessments.*: {cause: null object, judged_by: '=model =rules default:rules', requirements: array of-object, score: null number required, verdicts: array of-object}
  takes.assessments.*.cause: {key: required string, params: object}
  takes.assessments.*.requirements[]: {line: integer null, need: =everyday =preferred =required required, quote: 'default: string', skills: array of-string required, status: '=listed =missing =shown default:missing'}
  takes.assessments.*.verdicts[]: {credit: number required, findings: array of-object required, item: required string, out_of: 'default:0 integer', points: integer required}
  takes.assessments.*.verdicts[].findings[]: {line: integer null, note: null object, quote: 'default: string'}
  takes.assessments.*.verdicts[].findings[].note: {key: required string, params: object}
  takes.issues[]: {gain: number required, line: integer null required, points: array of-object required, rewrite: 'default: string'}
  takes.issues[].points[]: {advice: object required, dimension: =authenticity =expression =project_depth =quantification =structure =tech_match required, gain: number required, item: required string, quote: required string}
  takes.issues[].points[].advice: {key: required string, params: object}
  takes.resume: {entries: array of-object required, hidden: array of-string, language: =en =zh required, lines: array of-object required, unread_pages: array of-integer}
  takes.resume.entries[]: {lines: array of-integer required, name: required string, period: null object required, section: =aside =awards =education =experience =other =personal =projects =skills =summary =top required}
  takes.resume.entries[].period: {end: integer null required, exact: boolean required, start: integer required, text: required string}
  takes.resume.lines[]: {bullet: 'boolean default:false', number: integer required, role: =heading =ignored =personal =stack =statement =text =title required, section: =aside =awards =education =experience =other =personal =projects =skills =summary =top required, shown: required string, text: required string, trick: =instructions =keyword_stuffing null}
  takes.target: {direction: =data =devops =frontend =java =llm =mobile =python =systems =testing null, job: 'default: string'}
  takes.weights: {authenticity: 'default:5 integer max:100 min:0', expression: 'default:15 integer max:100 min:0', project_depth: 'default:30 integer max:100 min:0', quantification: 'default:10 integer max:100 min:0', structure: 'default:15 integer max:100 min:0', tech_match: 'default:25 integer max:100 min:0'}
resume_weights.weights:
  takes: {authenticity: 'default:5 integer max:100 min:0', expression: 'default:15 integer max:100 min:0', project_depth: 'default:30 integer max:100 min:0', quantification: 'default:10 integer max:100 min:0', structure: 'default:15 integer max:100 min:0', tech_match: 'default:25 integer max:100 min:0'}
