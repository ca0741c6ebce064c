package sample.library;

import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class LoanService {
    @Autowired
    private BookMapper books;
    @Autowired
    private LoanMapper loans;

    public List<Map<String, Object>> open() {
        return loans.findOpen();
    }

    public void lend(Loan loan) {
        if (!loans.mayBorrow(loan.readerId)) {
            throw new IllegalStateException("该读者已被停借");
        }
        if (books.changeStock(loan.bookId, -1) == 0) {
            throw new IllegalStateException("这本书已全部借出");
        }
        loans.insert(loan);
    }

    @Transactional
    public void takeBack(long id) {
        if (loans.close(id) == 0) {
            throw new IllegalStateException("这本书已经归还过");
        }
        books.changeStock(loans.bookOf(id), 1);
    }
}
