package sample.library;

import jakarta.validation.Valid;
import java.util.List;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/books")
public class BookController {
    @Autowired
    private BookMapper books;
    @Autowired
    private LoanMapper loans;

    /** 按书名查找图书 */
    @GetMapping
    public List<Book> search(@RequestParam(defaultValue = "") String title) {
        return books.search(title);
    }

    /** 登记新书 */
    @PreAuthorize("hasAuthority('book:edit')")
    @PostMapping
    public void add(@Valid @RequestBody Book book) {
        if (books.countByIsbn(book.isbn) > 0) {
            throw new IllegalStateException("该 ISBN 已经登记过");
        }
        books.insert(book);
    }

    /** 修改图书信息 */
    @PreAuthorize("hasAuthority('book:edit')")
    @PutMapping("/{id}")
    public void update(@PathVariable long id, @Valid @RequestBody Book book) {
        book.id = id;
        books.update(book);
    }

    /** 删除图书 */
    @PreAuthorize("hasAuthority('book:remove')")
    @DeleteMapping("/{id}")
    public void remove(@PathVariable long id) {
        if (loans.countForBook(id) > 0) {
            throw new IllegalStateException("有借阅记录的图书不能删除");
        }
        books.delete(id);
    }
}
