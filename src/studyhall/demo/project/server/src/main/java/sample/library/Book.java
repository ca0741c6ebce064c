package sample.library;

import jakarta.validation.constraints.*;

public class Book {
    public Long id;

    @NotBlank(message = "书名不能为空")
    @Size(max = 100)
    public String title;

    @Pattern(regexp = "\\d{13}", message = "ISBN 格式不正确")
    public String isbn;

    @Min(0)
    public int stock;
}
