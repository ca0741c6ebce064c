package sample.library;

import jakarta.validation.Valid;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/loans")
public class LoanController {
    @Autowired
    private LoanService service;

    /** 查询未归还的借阅 */
    @GetMapping
    public List<Map<String, Object>> open() {
        return service.open();
    }

    /** 把图书借给读者 */
    @PreAuthorize("hasAuthority('loan:lend')")
    @PostMapping
    public void lend(@Valid @RequestBody Loan loan) {
        service.lend(loan);
    }

    /** 办理还书 */
    @PreAuthorize("hasAuthority('loan:return')")
    @PostMapping("/{id}/return")
    public void takeBack(@PathVariable long id) {
        service.takeBack(id);
    }
}
