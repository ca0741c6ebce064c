package sample.library;

import java.util.List;
import java.util.Map;
import org.apache.ibatis.annotations.Mapper;

@Mapper
public interface LoanMapper {
    List<Map<String, Object>> findOpen();

    int countForBook(long bookId);

    boolean mayBorrow(long readerId);

    long bookOf(long id);

    void insert(Loan loan);

    int close(long id);
}
