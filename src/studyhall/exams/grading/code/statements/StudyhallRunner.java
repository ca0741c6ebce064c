package studyhall;

import java.io.File;
import java.io.FileInputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Runs the statements of one test. It joins no strings with +, which would slow the start. */
public class StudyhallRunner {
    public static void main(String[] arguments) throws Throwable {
        byte[] said = new byte[100];
        String[] words;
        try (FileInputStream file = new FileInputStream("studyhall_case")) {
            words = new String(said, 0, file.read(said)).split(" ");
        }
        for (File file : new File(".").listFiles()) {
            String name = file.getName();
            if (name.startsWith("studyhall_") && !name.endsWith(".class")) file.delete();
        }
        if (words[1].equals("-1")) return;

        PrintStream errors = System.err;
        StringBuilder seal = new StringBuilder(words[0]);
        Class<?> test = Class.forName("PACKAGE.studyhall_test_".concat(words[1]));
        Constructor<?> constructor = test.getDeclaredConstructor();
        Method statements = test.getDeclaredMethod("studyhall_run");
        constructor.setAccessible(true);
        statements.setAccessible(true);
        try {
            statements.invoke(constructor.newInstance());
        } catch (InvocationTargetException wrapped) {
            Throwable error = wrapped.getCause();
            if (words[2].equals("0")) throw error;
            for (Class<?> kind = error.getClass(); kind != Object.class; kind = kind.getSuperclass()) {
                seal.append(kind.getName()).append(' ');
            }
            String message = error.getMessage() == null ? "" : error.getMessage();
            seal.append('\n').append(message, 0, Math.min(message.length(), 1000));
        }
        System.out.flush();
        errors.print(seal.append(words[0]));
        errors.flush();
    }
}
