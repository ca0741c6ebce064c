package studyhall;

import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.util.*;

/** Runs the wanted cases of one test file, and says what became of each in a signed line. */
public class StudyhallSuite {
    private static final PrintStream out = System.out;
    private static final Map<String, List<String>> doneRows = new LinkedHashMap<>();
    private static MessageDigest digest;
    private static String secret;
    private static int count;

    public static void main(String[] arguments) throws Exception {
        File order = new File("studyhall_case");
        List<String> lines = Files.readAllLines(order.toPath(), StandardCharsets.UTF_8);
        order.delete();
        secret = lines.get(0);
        for (String source : lines.get(2).split("\t")) new File(source).delete();
        for (String line : lines.subList(3, lines.size())) {
            List<String> words = Arrays.asList(line.split(" "));
            doneRows.put(words.get(0), words.subList(1, words.size()));
        }
        digest = MessageDigest.getInstance("SHA-256");
        PrintStream nowhere = new PrintStream(new OutputStream() {
            public void write(int one) {}
            public void write(byte[] many, int start, int length) {}
        });
        System.setOut(nowhere);
        Runnable runner = (Runnable) Class.forName("studyhall.".concat(lines.get(1))).getConstructor().newInstance();
        say("loading", "", 0, null);
        System.setErr(nowhere);
        runner.run();
        say("done", "", 0, null);
        Runtime.getRuntime().halt(0); // a thread of the answer's may still be running
    }

    static Set<String> classes() {
        Set<String> names = new LinkedHashSet<>();
        for (String function : doneRows.keySet()) names.add(function.substring(0, function.indexOf('#')));
        return names;
    }

    static boolean isWanted(String function, int row) {
        return doneRows.containsKey(function) && !doneRows.get(function).contains(String.valueOf(row));
    }

    static synchronized void say(String kind, String function, int row, Throwable error) {
        String words = error == null ? "" : wordsOf(error);
        String body = String.join(" ", kind, hex(bytes(function)), String.valueOf(row), hex(bytes(words)));
        String signature = hex(digest.digest(bytes(String.join(" ", String.valueOf(count++), body, secret))));
        out.println(String.join(" ", "\nstudyhall", body, signature));
        out.flush();
    }

    /** The message, and the first frames that are the answer's or the test's. */
    private static String wordsOf(Throwable error) {
        String message = error.toString();
        StringBuilder words = new StringBuilder(message.substring(0, Math.min(message.length(), 1000)));
        int shown = 0;
        for (StackTraceElement frame : error.getStackTrace()) {
            if (shown < 4 && !frame.getClassName().matches("(java|jdk|sun|junit|studyhall|org.(junit|assertj))\\..*")) {
                words.append("\n\tat ").append(frame);
                shown++;
            }
        }
        if (error.getCause() != null) words.append("\nCaused by: ").append(error.getCause());
        return words.substring(0, Math.min(words.length(), 1500));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String hex(byte[] data) {
        StringBuilder digits = new StringBuilder();
        for (byte one : data) digits.append(Character.forDigit(one >> 4 & 15, 16)).append(Character.forDigit(one & 15, 16));
        return digits.toString();
    }
}
