package sample.library;

import java.util.List;
import org.apache.ibatis.annotations.*;

@Mapper
public interface BookMapper {
    @Select("SELECT * FROM book WHERE title LIKE CONCAT('%', #{title}, '%')")
    List<Book> search(String title);

    @Select("SELECT COUNT(*) FROM book WHERE isbn = #{isbn}")
    int countByIsbn(String isbn);

    @Insert("INSERT INTO book (title, isbn, stock) VALUES (#{title}, #{isbn}, #{stock})")
    void insert(Book book);

    @Update("UPDATE book SET title = #{title}, isbn = #{isbn}, stock = #{stock} WHERE id = #{id}")
    void update(Book book);

    @Update("UPDATE book SET stock = stock + #{change} WHERE id = #{id} AND stock + #{change} >= 0")
    int changeStock(long id, int change);

    @Delete("DELETE FROM book WHERE id = #{id}")
    void delete(long id);
}
