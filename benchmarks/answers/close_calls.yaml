# Model-written and model-labelled. Right answers, mostly in other words, and wrong ones, mostly in the key's.
- question: What does the final keyword do to a Java class?
  reference: A final class cannot be extended by any subclass.
  right: [Nobody can inherit from it., It stops you from making child classes of it., "A final class can't be extended."]
  wrong: [A final class can be extended by any subclass., A final class cannot be instantiated., It is the last class in the program.]
- question: How do a Python list and a tuple differ?
  reference: A list is mutable, so its elements can be changed. A tuple is immutable.
  right: ["You can edit a list after you make it, but a tuple stays as it is.", Tuples are read-only and lists are not., "Lists are mutable, tuples are immutable."]
  wrong: ["A tuple is mutable, so its elements can be changed. A list is immutable.", Both a list and a tuple are mutable and their elements can be changed., A list holds numbers and a tuple holds strings.]
- question: What must be true of an array before you run binary search on it?
  reference: The array must be sorted.
  right: [Its elements have to be in order., It needs to go from smallest to largest (or the other way)., It must already be sorted]
  wrong: [The array does not have to be sorted., The array must be binary., The array must have an even length.]
- question: What is the difference between WHERE and HAVING?
  reference: WHERE filters rows before they are grouped, and HAVING filters groups after aggregation.
  right: ["HAVING is applied to the result of GROUP BY, while WHERE picks the individual records first.", "where runs before grouping, having runs after it", WHERE works on single rows. HAVING works on the aggregated groups.]
  wrong: ["HAVING filters rows before they are grouped, and WHERE filters groups after aggregation.", "There is no difference, both filter rows before they are grouped.", WHERE sorts the rows and HAVING counts the groups.]
- question: Why does a recursive function need a base case?
  reference: The base case stops the recursion. Without it the function calls itself forever and the stack overflows.
  right: ["Otherwise it never ends and you run out of stack space.", "It's the exit condition, without one you get infinite recursion.", So that the recursion stops at some point instead of overflowing the stack.]
  wrong: [The base case starts the recursion and makes the function call itself forever., Without it the function stops too early and the stack stays empty., The base case makes the stack bigger so that the function runs faster.]
- question: What happens when you read a variable that is declared with let before its declaration?
  reference: A ReferenceError is thrown, because the variable has not been initialised yet.
  right: ["It crashes with a reference error, it's still in the temporal dead zone.", You get an exception since it has no value until that line runs., It throws ReferenceError.]
  wrong: ["No error is thrown, because the variable has been initialised to undefined.", "You get undefined, because the variable has not been initialised yet.", The variable is declared twice.]
- question: Is TCP or UDP the reliable protocol, and what makes it so?
  reference: TCP is reliable, because it acknowledges packets and retransmits the lost ones.
  right: ["TCP. The receiver confirms what arrived and anything missing gets sent again.", "UDP just fires and forgets, whereas TCP uses ACKs and resends.", TCP is as it retransmits packets that were not acknowledged.]
  wrong: ["UDP is reliable, because it acknowledges packets and retransmits the lost ones.", TCP is reliable because it never retransmits packets., "Neither is reliable, packets get lost."]
- question: What is the average time to look up a key in a hash table?
  reference: Lookup takes constant time on average, O(1).
  right: [O(1), "It doesn't depend on how many items there are.", Constant.]
  wrong: ["Lookup takes linear time on average, O(n).", Lookup takes O(log n) time on average., It depends on the computer.]
- question: In C, what does free() do?
  reference: It releases memory that was allocated with malloc, so that it can be reused.
  right: [Gives a block of heap back to the system., "It deallocates what you malloc'd earlier.", Releases dynamically allocated memory.]
  wrong: ["It allocates memory like malloc, so that it can be used.", It tells you how much memory is free for malloc., It releases the variables on the stack that were not allocated with malloc.]
- question: What does git fetch do that differs from git pull?
  reference: Fetch only downloads the remote commits. Pull also merges them into the current branch.
  right: ["pull = fetch + merge", "With fetch your own branch is left alone, you just get the new history. Pull goes on to integrate it.", Fetch downloads without merging but pull merges too.]
  wrong: [Pull only downloads the remote commits. Fetch also merges them into the current branch., Fetch uploads the commits of the current branch to the remote., Fetch and pull both merge the remote commits into the current branch.]
- question: Who can access a private field?
  reference: Only code inside the same class can access it.
  right: ["Just the class that declares it, nothing outside.", "Its own class's methods and no others.", Only the same class.]
  wrong: [Only code outside the class can access it., Code inside the same class and all of its subclasses can access it., Only the user who has the password can access it.]
- question: What does the break statement do inside a loop?
  reference: It ends the loop at once, and execution continues after the loop.
  right: ["You jump out, and the rest of the iterations are never run.", Exits the loop immediately., It quits looping and carries on with whatever comes next.]
  wrong: ["It ends the current iteration, and execution continues with the next iteration of the loop.", It ends the whole program at once., It pauses the loop for a moment and then the loop continues.]
- question: What is a primary key?
  reference: A column whose value identifies each row of a table uniquely and cannot be null.
  right: [An ID that every record must have and no two records share., "A unique, non-null identifier for rows.", The field you use to tell one record from all the others. It is never empty.]
  wrong: [A column whose value can be null and can be the same in each row of a table., A column that refers to a row of another table., The password of the database.]
- question: Why is a deadlock possible when two threads each take two locks?
  reference: Each thread holds one lock and waits for the lock that the other holds, so neither can continue.
  right: ["A has the first and wants the second, B has the second and wants the first, and they are stuck for ever.", They can end up blocking on each other in a circle., Both wait for the lock held by the other one.]
  wrong: ["Each thread releases its lock for the other, so both can continue.", One thread holds both locks and finishes before the other., Because locks are slow and the threads time out.]
- question: What does HTTP status 404 mean?
  reference: The server could not find the requested resource.
  right: [There is no such page., "What you asked for doesn't exist at that URL.", Resource not found.]
  wrong: [The server found the requested resource., The client could not find the server., The server refuses to give the requested resource to you.]
- question: Java 中 == 和 equals 比较字符串时有什么区别？
  reference: == 比较的是两个引用是否指向同一个对象，equals 比较的是字符串的内容。
  right: [前者看地址，后者看里面的字符是不是一样。, equals 比值，== 比内存地址, == 判断是不是同一个对象，equals 判断内容是否相同。]
  wrong: [equals 比较的是两个引用是否指向同一个对象，== 比较的是字符串的内容。, 没有区别，两者比较的都是字符串的内容。, == 比较长度，equals 比较首字母。]
- question: 数据库索引为什么会让写入变慢？
  reference: 每次插入或更新数据时，都要同时维护索引，产生额外的开销。
  right: [改一行还得顺带改 B+ 树，多干了活。, 因为索引也要跟着一起更新。, 写数据的时候需要维护索引，有额外开销。]
  wrong: [插入或更新数据时不需要维护索引，没有额外的开销。, 因为每次查询数据时都要扫描全表。, 索引会把数据加密，所以慢。]
- question: 静态方法能直接访问实例变量吗？为什么？
  reference: 不能，因为静态方法属于类，调用时没有具体的对象。
  right: [不行，它里面没有 this。, 访问不了，static 方法不依赖实例，那时候可能还没 new 出来。, 不能，静态方法是类的，没有对象。]
  wrong: [能，因为静态方法属于类，调用时有具体的对象。, 可以，静态方法属于对象。, 不能，因为实例变量都是私有的。]
- question: 什么是二叉搜索树？
  reference: 每个结点的左子树中的值都比它小，右子树中的值都比它大的二叉树。
  right: [左边小、右边大的二叉树，对所有节点都成立。, 中序遍历结果递增的二叉树。, 任一结点大于左子树所有结点，小于右子树所有结点。]
  wrong: [每个结点的值都比它的左子树和右子树中的值大的二叉树。, 每个结点的左子树和右子树高度相同的二叉树。, 用来搜索网页的树。]
- question: finally 块中的代码什么时候执行？
  reference: 无论是否发生异常，finally 块都会执行。
  right: [出不出错都要跑。, 总是会执行，有没有异常都一样。, 不管有没有抛异常都执行。]
  wrong: [只有发生异常时，finally 块才会执行。, 发生异常时 finally 块不会执行。, 程序退出以后执行。]
- question: 深拷贝和浅拷贝有什么区别？
  reference: 浅拷贝只复制最外层对象，内部对象仍然共享；深拷贝会递归复制所有内部对象。
  right: [浅的只抄一层，里面的还是同一份；深的连里面的也全部新建。, 深拷贝后两边完全独立，浅拷贝改嵌套的东西会互相影响。, 浅拷贝共享内部对象，深拷贝递归复制。]
  wrong: [深拷贝只复制最外层对象，内部对象仍然共享；浅拷贝会递归复制所有内部对象。, 两者都只复制最外层对象，内部对象都共享。, 深拷贝复制到硬盘，浅拷贝复制到内存。]
- question: 快速排序在最坏情况下的时间复杂度是多少？
  reference: 最坏情况下时间复杂度是 O(n^2)。
  right: [n 的平方, O(n²), 会退化成平方级。]
  wrong: [最坏情况下时间复杂度是 O(nlogn)。, 最坏情况下时间复杂度是 O(n)。, 非常快。]
- question: Cookie 和 Session 分别保存在哪里？
  reference: Cookie 保存在客户端，Session 保存在服务器端。
  right: [前一个在浏览器里，后一个在后台。, session 放服务器，cookie 放用户电脑上, Cookie 在客户端，Session 在服务端。]
  wrong: [Cookie 保存在服务器端，Session 保存在客户端。, Cookie 和 Session 都保存在客户端。, 都在路由器里。]
- question: 事务的原子性是什么意思？
  reference: 事务中的操作要么全部成功，要么全部不执行。
  right: [不能只做一半，出错就整个回滚。, 是一个不可分割的整体，一起成或者一起败。, 要么全做，要么全不做。]
  wrong: [事务中的操作可以部分成功，部分不执行。, 事务中的操作全部成功后会永久保存。, 事务非常小，像原子一样。]
- question: 构造方法在什么时候被调用？
  reference: 在用 new 创建对象时自动调用，用来初始化对象。
  right: [实例化的那一刻。, 每 new 一个就会自己跑一次，给成员赋初值。, 创建对象的时候自动调用。]
  wrong: [在销毁对象时自动调用，用来清理对象。, 创建对象时不会自动调用，需要之后手动调用。, 编译的时候。]
- question: 同一进程中的线程共享什么？
  reference: 它们共享进程的地址空间和堆，但各自有独立的栈。
  right: [内存和全局变量大家一起用，只有调用栈是每人一份。, 堆是公用的，栈不是。, 共享地址空间，栈各自独立。]
  wrong: [它们共享进程的栈，但各自有独立的地址空间和堆。, 它们什么都不共享，各自有独立的地址空间。, 共享同一个名字。]
- question: Python 函数没有 return 语句时返回什么？
  reference: 返回 None。
  right: [None, 会得到空值 None, 默认给你一个 None]
  wrong: [返回 0。, 返回最后一个表达式的值。, 会报错。]
- question: 为什么要用参数化查询？
  reference: 参数化查询把用户输入当作数据而不是 SQL 代码，可以防止 SQL 注入。
  right: [这样别人填的内容不会被当成语句执行。, 防注入, 输入只作为数据传进去，避免 SQL 注入攻击。]
  wrong: [参数化查询把用户输入当作 SQL 代码而不是数据，可以实现 SQL 注入。, 参数化查询可以防止用户输入数据。, 为了让代码更短。]
