# Model-written and model-labelled. Each answer follows a digit per point: 1 if it makes the point, 0 if not.
- question: What is the difference between a process and a thread?
  points: [Each process has its own address space, Threads of one process share its memory, Threads are cheaper to create and switch, Shared data needs synchronisation such as locks]
  answers:
    - ["1111", "Programs running as processes can't see each other's memory, each gets a private copy. Threads live inside one and all see the same heap. Spinning one up or swapping between them costs far less, but you need a mutex around anything two of them write."]
    - ["1100", "A process has a separate address space, while threads share the memory of their process."]
    - ["0011", "Well, we used both in the lab last term and I remember the report took ages. Threads start a lot faster and are lighter to switch between, and you have to lock the variables they both touch."]
    - ["0000", "Processes all share one address space, so they are the light option. A thread gets its own private memory, which makes it expensive to create, but it means you never need any locks, and that is why big servers prefer threads."]
    - ["0000", "They are both very important concepts in operating systems and are used in many different situations depending on the requirements."]
- question: 进程间通信有哪些方式？各有什么特点？
  points: [管道是单向的字节流，常用于父子进程, 消息队列由内核保存有边界的消息, 共享内存最快，但需要同步, 套接字可以跨主机通信]
  answers:
    - ["1111", "最简单的是 pipe，一头写一头读，一般爸爸和儿子进程之间用。也可以把一条条消息交给内核排队存着。要速度就让两边映射同一块内存，不过得自己加锁。不在一台机器上就只能走 socket 了。"]
    - ["0011", "共享内存速度最快，不过要配信号量。socket 可以在不同机器之间用。"]
    - ["1000", "我就用过管道，数据只能往一个方向流，fork 出来的子进程和父进程用。"]
    - ["0000", "进程之间直接读对方的全局变量就可以了，操作系统不会管。如果变量太多，就把两个进程合并成一个，这样效率是最高的，我们一般都这么做。"]
    - ["0000", "通信方式挺多的，各有各的优缺点，要看具体业务场景来选合适的。"]
- question: How does binary search work, and what does it need?
  points: [The array must be sorted, Compare the target with the middle element, Discard the half that cannot contain the target, It takes O(log n) time]
  answers:
    - ["1111", "Like finding a word in a dictionary, so things have to be in order already. Open it in the centre, see whether yours comes before or after, and throw away the other side. You halve it each go, so it's logarithmic."]
    - ["1111", "Sorted input. Check the midpoint, keep only the half where the value could be, repeat. O(log n)."]
    - ["0110", "You look at the one in the middle and then carry on in the left or right half only."]
    - ["1001", "It only works on sorted data and it runs in log n. The steps I'd have to look up."]
    - ["0000", "It converts every element to binary and checks them one by one from the start. The array doesn't have to be sorted, and it takes O(n) time."]
- question: 说说 TCP 三次握手的过程，为什么不能是两次？
  points: [客户端发送 SYN 和初始序列号, 服务端回复 SYN 和 ACK, 客户端再发送 ACK，连接建立, 两次握手无法防止过期的连接请求造成资源浪费]
  answers:
    - ["1111", "发起方先喊一声我要连，带上自己的起始编号；对面回一句收到了，我也要连；发起方再确认一下就通了。要是只有两步，网络里一个迟到很久的旧请求也会让服务器白白开一个连接等着。"]
    - ["1110", "客户端发 SYN，服务端回 SYN+ACK，客户端再回 ACK 就连上了。"]
    - ["0001", "具体每步发什么我忘了，只记得两次的话，失效的旧请求到了服务器，它也会建连接，浪费资源。"]
    - ["0000", "服务端先给客户端发 FIN，客户端把用户名密码发过去，服务端验证通过就开始传数据。三次是为了加密，次数越多越安全，两次容易被黑客破解。"]
    - ["0000", "TCP 是互联网很重要的协议，我在学校的计算机网络课上学过，当时还做了抓包实验，成绩也不错，我对网络这块一直很感兴趣。"]
- question: What do the ACID properties of a transaction mean?
  points: ["Atomicity: all of the changes happen or none do", "Consistency: constraints hold before and after", "Isolation: concurrent transactions do not see each other's partial work", "Durability: committed changes survive a crash"]
  answers:
    - ["1111", "Either the whole thing goes through or it's rolled back. It can't leave the data breaking your rules. Two running at once don't peek at each other's half-finished stuff. And once it says done, pulling the plug won't lose it."]
    - ["1001", "Atomic is all or nothing, and durable means it's still there after a power failure. The middle two I always mix up."]
    - ["0110", "The database stays valid, with keys and constraints respected, and parallel transactions are kept from interfering with one another."]
    - ["0000", "ACID is about speed. Atomic means each query is very small, consistency means it always takes the same time, isolation means the database runs on its own server, and durability is how long the disk lasts."]
    - ["0000", "It is a set of properties that transactions have so that everything works properly in the database."]
- question: 数据库索引为什么能加快查询？有什么代价？
  points: [索引是有序的 B+ 树，查找不必扫描全表, 树的高度低，磁盘读取次数少, 索引占用额外的存储空间, 写入时要维护索引，增删改变慢]
  answers:
    - ["1111", "跟书的目录一样，排好序的一棵树，顺着找就行，不用一行行翻。每层分叉多，三四层就到底，读盘没几次。坏处是目录本身也占硬盘，而且每回插数据改数据都得顺手更新它，写就慢了。"]
    - ["1010", "用 B+ 树避免全表扫描。代价是多占空间。"]
    - ["0011", "为什么快我说不上来。代价我知道，要多用磁盘，而且 insert 和 update 的时候索引也要跟着改，会拖慢写入。"]
    - ["0000", "索引会把整张表压缩，所以不占用存储空间，反而更省。加了索引以后增删改也会变快，所以最好每一列都加上索引，没有任何代价。"]
    - ["0000", "我们项目用的是 MySQL，部署在云上，平时用 Navicat 连，表大概有二十多张，查询都是 MyBatis 写的。"]
- question: What is a Python generator and why would you use one?
  points: [A function that uses yield, It produces values lazily one at a time, It keeps its state between calls to next, It saves memory on large or infinite sequences]
  answers:
    - ["1111", "You write yield instead of return. Nothing's computed until somebody asks for the next item, and then it picks up right where it paused with its locals intact. So you can walk a ten-gig file without holding it in RAM."]
    - ["1001", "It's a def with yield in it. It uses less memory than building a big list."]
    - ["0110", "It hands you items on demand, and remembers where it left off each time."]
    - ["0000", "A generator is a tool that writes Python code for you from a template. It builds the entire list up front so that it's ready, and you'd use one when you want random numbers or boilerplate classes."]
    - ["1111", "用了 yield 的函数，每次要的时候才算出一个值，暂停时会保留现场，处理很大的数据时省内存。"]
- question: 面向对象的三大特性是什么？请分别解释。
  points: [封装是隐藏内部细节，只通过接口访问, 继承是子类复用父类的属性和方法, 多态是同一调用在不同对象上有不同行为]
  answers:
    - ["111", "一个是把数据藏起来，外面只能调我给的方法；一个是儿子类直接拿到父类写好的东西；还有就是同样调一个 speak，猫和狗各叫各的。"]
    - ["110", "封装就是字段设成私有，对外只暴露方法。继承就是子类拥有父类的成员。第三个想不起来了。"]
    - ["111", "Encapsulation hides the internals behind an interface, inheritance lets a subclass reuse its parent's members, and polymorphism lets one call behave differently on different objects."]
    - ["000", "封装是把代码打成 jar 包，继承是把别人的项目复制过来接着写，多态是一个程序能在多个操作系统上运行。"]
    - ["000", "面向对象是一种很好的编程思想，它的特性让代码更加优雅，在开发中应用非常广泛。"]
- question: How do you prevent SQL injection?
  points: [Use parameterised queries instead of concatenating strings, Validate input against an allow list, Give the database account the least privilege]
  answers:
    - ["111", "Never glue what the user typed into the statement, bind it with placeholders. For things like a sort column, check it's one of the few values you expect. And the app's login should only be able to touch what it needs."]
    - ["100", "Prepared statements with bound parameters."]
    - ["011", "I'd whitelist the inputs, and make sure the app doesn't connect as root but as a restricted user."]
    - ["000", "Switch the site to HTTPS and use POST rather than GET, so attackers can't see the SQL. After that it's safe to build the query by concatenating strings."]
    - ["000", "Security is really important to me. In my last team I pushed for regular reviews and we had a strong culture of taking these threats seriously from day one."]
- question: 什么是死锁？怎么避免？
  points: [多个线程互相等待对方持有的资源，都无法继续, 按固定顺序加锁以破坏循环等待, 加锁时设置超时，失败就释放已有的锁]
  answers:
    - ["111", "就是我拿着 A 等 B，你拿着 B 等 A，谁也不撒手，就都卡住了。办法是大家约好都先拿 A 再拿 B；或者用 tryLock 等一会儿，拿不到就把手里的放掉重来。"]
    - ["100", "两个线程各自占着一个锁，又都在等对方的锁，程序就停在那里了。"]
    - ["110", "线程相互等对方的资源。所有地方按同样的顺序获取锁就可以避免。"]
    - ["000", "死锁就是密码输错太多次，锁被永久锁死了。多开几个线程，把优先级调到最高，就不会死锁了。"]
    - ["000", "死锁是并发里比较常见的问题，写代码的时候细心一点，多测试，一般就能避免。"]
- question: What happens when you type a URL into the browser and press enter?
  points: [DNS resolves the host name to an IP address, A TCP connection and TLS handshake are set up, The browser sends an HTTP request and the server responds, The browser parses the HTML and renders the page]
  answers:
    - ["1111", "First the name gets looked up to find which machine it is. Then it opens a connection there and they agree on encryption keys. It asks for the page with a GET and gets the markup back, builds the DOM, lays it out and paints it."]
    - ["1010", "It asks DNS for the IP, then sends a request to that server and gets a response."]
    - ["0011", "So, I'm mostly a front end person, and the early bit is a mystery to me honestly. The server answers the GET with some HTML, and the browser turns that into a DOM tree and draws it."]
    - ["0000", "The browser sends the URL to Google, which keeps a copy of every website. Google takes a screenshot of the page and emails it back, and the browser shows that picture, which is why you need a search engine installed."]
    - ["0000", "The website opens and you can see it, if your internet is working."]
- question: Vue 或 React 的虚拟 DOM 有什么作用？
  points: [用 JavaScript 对象描述界面结构, 状态变化时比较新旧两棵树的差异, 只把变化的部分更新到真实 DOM, 列表用 key 识别节点以便复用]
  answers:
    - ["1111", "页面长什么样先拿普通的 js 对象记一份。数据一改就生成新的一份，跟上一份对一对哪儿不一样，然后只动页面上那几处。循环的时候给每项一个唯一标识，它就知道谁是谁，不用重建。"]
    - ["0110", "做 diff，找出前后的不同，然后只改有变化的节点。"]
    - ["1001", "它是一个表示页面结构的 JS 对象。写 v-for 要加 key，这样节点能复用。"]
    - ["0000", "虚拟 DOM 是跑在虚拟机里的浏览器，每次数据变化都会把整个页面全部删掉重新加载，主要是为了安全，防止用户看到源代码。"]
    - ["0000", "这两个框架我都用过，我个人更喜欢 Vue，文档是中文的，上手快，生态也不错，React 的话招聘岗位多一些。"]
- question: Compare arrays and linked lists.
  points: [Arrays are stored contiguously, Arrays give O(1) access by index, Linked lists insert and delete without shifting elements, Linked lists need extra memory for pointers]
  answers:
    - ["1111", "An array is one solid block, so you can jump straight to item five. With a list, adding or removing is just rewiring a couple of links and nothing has to move, though every node pays for storing its next reference."]
    - ["1100", "Array elements sit next to each other in memory and indexing takes constant time."]
    - ["0010", "In a linked list you can put something in the middle without moving the rest."]
    - ["0000", "Linked lists are stored contiguously and give O(1) access by index. Arrays insert and delete without shifting elements, but arrays need extra memory for pointers."]
    - ["0000", "Both are data structures that store data, and each has advantages and disadvantages."]
- question: Git 里 merge 和 rebase 有什么区别？
  points: [merge 保留分叉历史并生成合并提交, rebase 把提交重放到新的基点上，历史是线性的, rebase 会改写提交，不要用于已共享的分支]
  answers:
    - ["111", "merge 是两条线都留着，多出来一个汇合的 commit。rebase 是把我的改动挨个搬到人家最新的后面，看着就一条直线。但 hash 全变了，推上去别人在用的就别这么干。"]
    - ["110", "merge 会产生一个新的合并节点，分支记录还在；rebase 之后历史是一条线。"]
    - ["001", "我只记得公共分支上不能 rebase，因为它会改历史。"]
    - ["000", "merge 是把代码上传到远程仓库，rebase 是把仓库删掉重新建一个，两个效果差不多，随便用哪个都行。"]
    - ["000", "rebase 保留分叉历史并生成合并提交，merge 把提交重放到新的基点上，历史是线性的。"]
- question: What is overfitting and how do you reduce it?
  points: [The model fits noise in the training data, It performs badly on unseen data, Regularisation or a simpler model reduces it, More training data or augmentation helps]
  answers:
    - ["1111", "It's memorised the examples, quirks and all, so it aces those and flops on anything new. You can shrink the network or add weight decay or dropout, or go and collect more samples."]
    - ["1100", "The model learns the training set too closely, including random noise, and so the test accuracy is poor."]
    - ["0011", "Use L2 regularization, and get a bigger dataset."]
    - ["0000", "Overfitting is when the model is too big to fit on the GPU. You reduce it by training for many more epochs on less data, until the training error is exactly zero, and then it will do well everywhere."]
    - ["0000", "I have trained several models with PyTorch and scikit-learn, including one for a Kaggle competition where our team finished in the top third."]
- question: Java 里 == 和 equals 有什么区别？
  points: [== 对引用类型比较的是地址, equals 可以重写来比较内容, 重写 equals 时必须同时重写 hashCode]
  answers:
    - ["111", "双等号看的是不是同一个对象，equals 像 String 那样自己实现过的话，看的是里面的值一不一样。自己写的话 hashCode 也得一块儿改，不然放进 HashSet 会出问题。"]
    - ["110", "== 比地址，equals 比内容。"]
    - ["001", "区别我说不清，只记得改了 equals 就要把 hashCode 也改了。"]
    - ["000", "== 比较的是内容，equals 比较的是地址，重写 equals 时不需要重写 hashCode。"]
    - ["000", "两个都是用来比较的，写法不一样，看个人习惯。"]
- question: What does a recursive function need in order to work?
  points: [A base case that stops the recursion, Each call moves to a smaller problem]
  answers:
    - ["11", "Some condition where it just returns without calling itself, and the input has to shrink towards that every time."]
    - ["10", "It needs a terminating condition."]
    - ["01", "Every time it calls itself the argument must get smaller."]
    - ["00", "It needs a for loop and a global variable to hold the result."]
    - ["00", "It does not need a base case, and each call moves to a bigger problem."]
- question: Cookie 和 Session 有什么区别？
  points: [Cookie 保存在浏览器, Session 保存在服务器, Session 通常靠 Cookie 中的 ID 来识别用户, Cookie 有大小限制且可能被篡改]
  answers:
    - ["1111", "一个放客户端，就是 cookie，session 的数据在后端。后端发个编号塞到 cookie 里，下次带着来就认得你。cookie 只能存 4K 左右，用户自己还能改，别放重要东西。"]
    - ["1100", "cookie 存在客户端，session 存在服务端。"]
    - ["0011", "登录以后 sessionId 会写在 cookie 里，服务器靠它找到是谁。cookie 容量很小，也不安全，容易被人改。"]
    - ["0000", "Session 保存在浏览器，Cookie 保存在服务器。Cookie 没有大小限制，想存多少存多少。"]
    - ["0000", "都是 Web 开发里经常用到的技术，做登录功能的时候会涉及，框架都封装好了。"]
- question: Why use Docker containers rather than virtual machines?
  points: [Containers share the host kernel, They start faster and use fewer resources, An image packages the app with its dependencies so it runs the same everywhere, Isolation is weaker than a virtual machine's]
  answers:
    - ["1111", "There's no guest OS, they all sit on the machine's own kernel, so they're up in a second and barely take any RAM. You bake the libraries in with your code, so no more works-on-my-laptop. The catch is the walls are thinner than with a VM."]
    - ["0110", "They're lightweight and boot quickly, and everything the app needs is in the image so it behaves the same in production."]
    - ["1001", "A container uses the kernel of the host, which also makes it less isolated."]
    - ["0000", "Each container boots its own full kernel on emulated hardware, so they start slower than virtual machines, but the isolation is much stronger, and that's the reason companies have moved over to them."]
    - ["0000", "Docker is the industry standard these days and everyone is using it, so it's a good skill for modern cloud development."]
- question: 快速排序的思路和复杂度是什么？
  points: [选一个基准元素, 把小于基准的放左边，大于的放右边, 对两边递归排序, 平均时间复杂度 O(n log n)，最坏 O(n^2)]
  answers:
    - ["1111", "随便挑个数当标杆，比它小的扔前面，比它大的扔后面，然后前后两堆各自再这么来一遍。一般是 nlogn，运气最差的时候是平方级。"]
    - ["1110", "取 pivot，小的放左大的放右，再递归处理左右两部分。"]
    - ["0001", "过程我写不出来，平均是 O(nlogn)，最差 O(n²)。"]
    - ["0000", "从头开始两两比较相邻的元素，顺序不对就交换，一轮一轮冒上去。因为叫快速排序，所以复杂度是 O(1)。"]
    - ["0000", "它是一种很快的排序算法，效率比较高，实际开发中直接调用库函数就行。"]
- question: What makes a good unit test?
  points: [It checks one behaviour, It is independent of other tests and external services, It is fast and gives the same result every run, It covers edge cases and errors]
  answers:
    - ["1111", "It's about a single thing, so when it goes red you know why. It doesn't care what ran before and doesn't hit the network. It takes milliseconds and is never flaky. And you try the odd inputs too, empty, huge, invalid."]
    - ["0110", "It should be quick and deterministic, and mock out the database so it stands alone."]
    - ["1001", "Test just one thing at a time, and include boundary values and failure paths."]
    - ["0000", "A good one goes through the whole application at once against the live production database, and each test should build on the data the previous one left behind. The longer it takes, the more thorough it is."]
    - ["0000", "A good unit test is one that's well written and of high quality, and tests the unit well."]
- question: 消息队列在系统里有什么用？会带来什么问题？
  points: [生产者和消费者解耦, 异步处理以缩短响应时间, 削峰，缓冲突发流量, 消息可能丢失或重复，消费要幂等]
  answers:
    - ["1111", "发的人不用管谁来收，两边互不依赖。发短信这种慢活扔进去就先给用户返回了。秒杀一下子涌进来的请求也能先攒着慢慢消化。麻烦是同一条可能收到两遍或者干脆没了，所以处理两次结果得一样。"]
    - ["1100", "可以让系统之间解耦，还能异步执行，接口返回更快。"]
    - ["0011", "高峰期能顶住大量请求，让后面慢慢处理。问题是会重复消费，得做幂等。"]
    - ["0000", "消息队列就是聊天软件里存聊天记录的地方，用了以后所有调用都变成同步的，消息绝对不会丢失也不会重复，所以没有什么问题。"]
    - ["0000", "我们组当时在 Kafka 和 RabbitMQ 之间讨论了很久，最后组长定了 RabbitMQ，我负责装环境，装了两天才装好。"]
- question: Why are passwords hashed with a salt?
  points: [A hash cannot be reversed to get the password, The salt makes equal passwords hash differently, It defeats precomputed rainbow tables]
  answers:
    - ["111", "It's one-way, so a leaked table doesn't give away what people typed. The random bit means two users with the same password look different, and a ready-made lookup of common hashes is useless."]
    - ["001", "To stop rainbow table attacks."]
    - ["110", "You can't get the original back from a hash, and with a salt identical passwords end up with different values."]
    - ["000", "The salt is the key that lets the admin decrypt the password when the user forgets it, and it makes the hash shorter."]
    - ["000", "Because it's more secure and it's best practice."]
- question: Python 的浅拷贝和深拷贝有什么区别？
  points: [浅拷贝只复制最外层，内部对象仍然共享, 深拷贝递归复制所有层, 修改浅拷贝里的嵌套对象会影响原对象]
  answers:
    - ["111", "copy 只是换了个外壳，里头装的还是原来那几个东西，所以你改里面的小列表，原来那份也跟着变。deepcopy 是一层一层全都新建。"]
    - ["010", "深拷贝会把每一层都复制一遍，得到完全独立的对象。"]
    - ["110", "浅拷贝只拷第一层，子对象是同一个引用；深拷贝连子对象一起递归拷贝。"]
    - ["000", "浅拷贝是复制到内存里，深拷贝是复制到硬盘上，深拷贝关机以后还在。"]
    - ["000", "深拷贝只复制最外层，内部对象仍然共享。浅拷贝递归复制所有层。"]
