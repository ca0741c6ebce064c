package studyhall;

import java.util.*;
import org.junit.runner.*;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.*;

/** For JUnit 4, which also runs the tests of JUnit 3. */
public class StudyhallFour extends RunListener implements Runnable {
    private final Map<Description, Integer> rows = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private String kind;
    private Throwable error;

    public void run() {
        for (String name : StudyhallSuite.classes()) {
            try {
                Request request = Request.runner(Request.aClass(Class.forName(name, false, getClass().getClassLoader())).getRunner());
                number(request.getRunner().getDescription());
                JUnitCore core = new JUnitCore();
                core.addListener(this);
                core.run(request.filterWith(new Wanted()));
            } catch (Throwable problem) {
                StudyhallSuite.say("broken", "", 0, problem);
            }
        }
    }

    private void number(Description test) {
        if (test.getMethodName() != null) {
            int count = counts.getOrDefault(function(test), 0) + (test.getMethodName().contains("[") ? 1 : 0);
            counts.put(function(test), count);
            rows.put(test, count);
        }
        for (Description child : test.getChildren()) number(child);
    }

    private static String function(Description test) {
        return String.join("#", test.getClassName(), String.valueOf(test.getMethodName()).split("\\[")[0]);
    }

    private boolean isWanted(Description test) {
        return rows.containsKey(test) && StudyhallSuite.isWanted(function(test), rows.get(test));
    }

    public void testStarted(Description test) {
        kind = "passed";
        error = null;
        if (isWanted(test)) StudyhallSuite.say("start", function(test), rows.get(test), null);
    }

    public void testFailure(Failure failure) {
        kind = "failed";
        error = failure.getException();
        if (!isWanted(failure.getDescription())) StudyhallSuite.say("broken", "", 0, error);
    }

    public void testAssumptionFailure(Failure failure) {
        kind = "skipped";
        error = failure.getException();
    }

    public void testFinished(Description test) {
        if (isWanted(test)) StudyhallSuite.say(kind, function(test), rows.get(test), error);
    }

    private class Wanted extends Filter {
        public boolean shouldRun(Description test) {
            return test.getMethodName() == null || test.getMethodName().equals("initializationError") || isWanted(test);
        }

        public String describe() {
            return "the wanted cases";
        }
    }
}
