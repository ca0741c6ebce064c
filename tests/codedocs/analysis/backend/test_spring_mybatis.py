import pytest

from tests.support.backends import Analysed, write_project

LIBRARY = """
--- schema.sql
CREATE TABLE book (id int PRIMARY KEY, title varchar(80));
CREATE TABLE loan (id int PRIMARY KEY, book_id int);
--- application.yml
server:
  servlet:
    context-path: /library
api:
  root: /v2
--- messages.properties
loan.limit=\\u501f\\u9605\\u5df2\\u8fbe\\u4e0a\\u9650
--- lib/Security.java
package lib;
class Security {
  Object chain(HttpSecurity http) {
    return http.authorizeHttpRequests(a -> a.requestMatchers(HttpMethod.GET, "/v2/loans/open/**").permitAll()
        .anyRequest().authenticated());
  }
}
--- lib/LoanController.java
package lib;
@RestController
@RequestMapping("${api.root}/loans")
public class LoanController {
  private static final String BY_ID = "/{id:\\\\d{1,9}}";
  private LoanService loans;
  private LoanMapper mapper;
  private Payments payments;

  /** 借书 */
  @PreAuthorize("@auth.hasPermi('loan:add')")
  @PostMapping
  public Reply lend(@Validated @RequestBody LoanForm form, HttpServletRequest request) {
    if (form.getDays() > 30) return Reply.error("最多借" + form.getDays() + "天");
    loans.lend(form);
    return Reply.ok();
  }
  @GetMapping({BY_ID, "open/{id}"}) Object one(@PathVariable("id") Long key) { return mapper.one(key); }
  @RequestMapping("/late") Object late(@RequestParam(required = false) int days) { return mapper.late(); }
  @DeleteMapping("/old") void purge() { mapper.purge("x"); mapper.missing(); payments.refund(); }
  @PutMapping("/count") void count() { mapper.recount(); }
}
--- lib/Payments.java
package lib;
public interface Payments { void refund(); }
--- lib/LoanForm.java
package lib;
public class LoanForm {
  @NotBlank @Size(max = 20) private String reader;
  @NotNull(groups = Edit.class) private Long id;
  private int days;
  @Min(1) public int getDays() { return days; }
}
--- lib/LoanService.java
package lib;
public interface LoanService { void lend(LoanForm form); }
--- lib/Problem.java
package lib;
public enum Problem { LIMIT("E01", "loan.limit"); }
--- lib/impl/Lending.java
package lib.impl;
import lib.*;
@Service
public class Lending implements LoanService {
  private LoanMapper mapper;
  @Transactional
  public void lend(LoanForm form) {
    Beans.proxy(this).check(form);
    mapper.add(form);
  }
  void check(String reader) { mapper.recount(); }
  void check(LoanForm form) {
    if (mapper.late().size() > 3) { throw new Refusal(Problem.LIMIT); }
  }
}
--- lib/Beans.java
package lib;
public class Beans { public static <T> T proxy(T bean) { return bean; } }
--- lib/LoanMapper.java
package lib;
public interface LoanMapper {
  void add(LoanForm form);
  Object one(Long id);
  @Select({"<script>select * from loan", "<where><if test='days > 0'>1 = 1</if></where></script>"})
  List<Object> late();
  @Delete("delete from ${table}") void purge(String table);
  @UpdateProvider(type = Sql.class, method = "recount") void recount();
  void missing();
  class Sql { String recount() { return new SQL() {{ UPDATE("book"); SET("n = 0"); }}.toString(); } }
}
--- LoanMapper.xml
<mapper namespace="lib.LoanMapper">
  <sql id="source">from ${main} l <if test="x">left join book b on b.id = l.book_id</if></sql>
  <resultMap id="full"><collection property="fines" select="fines"/></resultMap>
  <select id="one" resultMap="full">
    select * <include refid="source"><property name="main" value="LOAN"/></include>
  </select>
  <select id="fines">select * from fine</select>
  <insert id="add">insert into loan <trim prefix="(" suffix=")">book_id</trim> values (#{id})</insert>
</mapper>
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return Analysed(tmp_path_factory.mktemp("library"), LIBRARY)


def test_routes_and_their_tables(library):
    assert {route: library.access(route) for route in library.endpoints} == {
        "POST /v2/loans": "> loan",
        "GET /v2/loans/{id}": "book fine loan >",
        "GET /v2/loans/open/{id}": "book fine loan >",
        "ANY /v2/loans/late": "loan >",
        "DELETE /v2/loans/old": ">",
        "PUT /v2/loans/count": "> book",
    }
    assert library.backend.stacks == ("Spring MVC", "MyBatis")
    assert library.backend.base_paths == ("/library",)


def test_each_hop_has_its_file_and_line(library):
    hops = library.endpoints["POST /v2/loans"].hops
    assert [(hop.kind, hop.name, hop.file, hop.line, hop.calls) for hop in hops] == [
        ("endpoint", "LoanController.lend", "lib/LoanController.java", 13, (1,)),
        ("service", "Lending.lend", "lib/impl/Lending.java", 7, (2, 4)),
        ("service", "Lending.check", "lib/impl/Lending.java", 12, (3,)),
        ("query", "LoanMapper.late", "lib/LoanMapper.java", 6, (5,)),
        ("query", "LoanMapper.add", "LoanMapper.xml", 8, (5,)),
        ("table", "loan", "schema.sql", 2, ()),
    ]


def test_what_a_request_must_satisfy(library):
    lend = library.endpoints["POST /v2/loans"]
    assert (lend.summary, lend.transactional) == ("借书", True)
    assert library.checks("POST /v2/loans") == {
        "reader": ["required", "max_length 20"],
        "id": [],
        "days": ["min 1"],
    }
    assert library.rules("POST /v2/loans") == {
        "最多借{form.getDays()}天": "form.getDays() > 30",
        "借阅已达上限": "mapper.late().size() > 3",
    }


def test_annotations_come_before_url_rules(library):
    assert library.permissions("POST /v2/loans") == ["permission loan:add"]
    assert library.permissions("GET /v2/loans/open/{id}") == ["public"]
    assert library.permissions("GET /v2/loans/{id}") == ["login"]


def test_what_cannot_be_followed_is_listed(library):
    assert library.gaps == {
        ("table_at_run_time", "${table}"),
        ("no_statement", "LoanMapper.missing"),
        ("no_implementation", "Payments.refund"),
    }
    assert all(gap.reason.render("zh") != gap.reason.render("en") for gap in library.backend.unresolved)


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8-sig", "utf-16"])
def test_files_saved_on_windows_give_the_same_facts(library, tmp_path, encoding):
    path = write_project(tmp_path, LIBRARY) / "lib/LoanController.java"
    path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    assert Analysed(tmp_path).backend == library.backend


def test_mybatis_plus(tmp_path):
    shop = Analysed(
        tmp_path,
        """
--- Goods.java
import com.baomidou.mybatisplus.annotation.*;
@TableName("t_goods")
public class Goods extends Base {
  /** 名称 */
  private String goodsName;
  @TableField("`desc`") private String description;
  @TableField(exist = false) private int sold;
  private static final long serialVersionUID = 1;
}
--- Base.java
public class Base { @TableId private Long id; }
--- StockLog.java
public class StockLog { private Long id; }
--- GoodsMapper.java
public interface GoodsMapper extends BaseMapper<Goods> {}
--- LogMapper.java
public interface LogMapper extends BaseMapper<StockLog> {}
--- GoodsForm.java
public class GoodsForm {}
--- GoodsService.java
public interface GoodsService extends IService<Goods> { void save(GoodsForm form); }
--- Stock.java
@Service
public class Stock extends ServiceImpl<GoodsMapper, Goods> implements GoodsService {
  private LogMapper logs;
  public void save(GoodsForm form) { save(new Goods()); logs.selectCount(null); }
}
--- Crud.java
public abstract class Crud<S extends IService<T>, T> {
  protected S service;
  @DeleteMapping("/{id}") void remove(@PathVariable long id) { service.removeById(id); }
}
--- GoodsController.java
@RestController @RequestMapping("goods")
public class GoodsController extends Crud<GoodsService, Goods> {
  @PostMapping void add(GoodsForm form) { service.save(form); }
  @GetMapping Object all() { return service.lambdaQuery().select(Goods::getId).eq(Goods::getId, 1).list(); }
  @PutMapping void hide() { service.lambdaUpdate().set(Goods::getId, 1).update(); }
}
""",
    )
    assert {route: shop.access(route) for route in shop.endpoints} == {
        "POST /goods": "stock_log > t_goods",
        "GET /goods": "t_goods >",
        "PUT /goods": "> t_goods",
        "DELETE /goods/{id}": "> t_goods",
    }
    assert list(shop.columns("t_goods")) == ["goods_name", "desc", "id"]
    assert shop.columns("t_goods")["goods_name"].comment == "名称"


def test_cycles_and_broken_source_end_with_a_note(tmp_path):
    found = Analysed(
        tmp_path,
        f"""
--- A.java
@RestController class A extends B {{
  static final String X = Y + "x", Y = X + "y";
  @GetMapping("/loop") void loop() {{ loop(); other(); }}
  @GetMapping("/deep") int deep() {{ return {"(" * 3000}1{")" * 3000}; }}
}}
--- B.java
class B extends A {{ void other() {{ throw new Bad(X); }} void broken( {{ }}
""",
    )
    assert set(found.endpoints) == {"GET /loop", "GET /deep"}
    assert found.gaps == {("too_deep", "A.deep"), ("syntax_broken", "B.java")}
