package studyhall;

import org.junit.jupiter.api.extension.*;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/** For JUnit 5. It is also the extension that leaves out the cases which are not wanted. */
public class StudyhallFive implements Runnable, TestExecutionListener, ExecutionCondition {
    private TestIdentifier running;

    public void run() {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
            .filters(EngineFilter.includeEngines("junit-jupiter"))
            .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true");
        for (String name : StudyhallSuite.classes()) request.selectors(DiscoverySelectors.selectClass(name));
        try {
            LauncherFactory.create().execute(request.build(), this);
        } catch (Throwable problem) {
            if (running == null) {
                StudyhallSuite.say("broken", "", 0, problem);
                return;
            }
            // JUnit gives up at an OutOfMemoryError. The host takes up the rest in a new process.
            StudyhallSuite.say("failed", function(running), row(running.getUniqueId()), problem);
            Runtime.getRuntime().halt(0);
        }
    }

    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        if (!context.getTestMethod().isPresent()) return ConditionEvaluationResult.enabled("");
        String function = String.join("#", context.getRequiredTestClass().getName(), context.getRequiredTestMethod().getName());
        boolean isWanted = StudyhallSuite.isWanted(function, row(context.getUniqueId()));
        return isWanted ? ConditionEvaluationResult.enabled("") : ConditionEvaluationResult.disabled("");
    }

    public void executionStarted(TestIdentifier test) {
        running = function(test).isEmpty() ? null : test;
        if (running != null) StudyhallSuite.say("start", function(test), row(test.getUniqueId()), null);
    }

    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        running = null;
        String kind = new String[] {"passed", "skipped", "failed"}[result.getStatus().ordinal()];
        if (kind.equals("passed") && !test.isTest()) return;
        Throwable error = result.getThrowable().orElse(null);
        StudyhallSuite.say(function(test).isEmpty() ? "broken" : kind, function(test), row(test.getUniqueId()), error);
    }

    private static String function(TestIdentifier test) {
        Object source = test.getSource().orElse(null);
        if (!(source instanceof MethodSource)) return "";
        return String.join("#", ((MethodSource) source).getClassName(), ((MethodSource) source).getMethodName());
    }

    /** The id of a row ends in its number, as in `[test-template-invocation:#3]`. */
    private static int row(String id) {
        return id.matches(".*:#\\d+]") ? Integer.parseInt(id.substring(id.lastIndexOf('#') + 1, id.length() - 1)) : 0;
    }
}
