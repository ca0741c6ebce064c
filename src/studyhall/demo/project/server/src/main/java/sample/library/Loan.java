package sample.library;

import jakarta.validation.constraints.NotNull;

public class Loan {
    @NotNull
    public Long readerId;

    @NotNull
    public Long bookId;
}
