/* Comes before each of the answer's files, and starts a test in place of the answer's own main. */
#pragma GCC system_header
#define STUDYHALL_ONCE __attribute__((weak))
#define STUDYHALL_TEST(name) int name(void) __attribute__((noinline)); int name(void)
#include <stdio.h>

STUDYHALL_ONCE char studyhall_seal[32];
STUDYHALL_ONCE char studyhall_exception[1200];
STUDYHALL_ONCE int studyhall_number;
STUDYHALL_ONCE void studyhall_tests(void);

/* The answer may have a function of its own by this name. */
extern int studyhall_unlink(int, const char *, int) __asm__("unlinkat");

static __attribute__((constructor(101))) void studyhall_read_case(void) {
    FILE *file = fopen("studyhall_case", "r");
    if (file && fscanf(file, "%31s %d", studyhall_seal, &studyhall_number) == 2) {
        fclose(file);
        studyhall_unlink(-100, "studyhall_case", 0); /* -100 is AT_FDCWD */
    }
    if (studyhall_tests) studyhall_unlink(-100, __BASE_FILE__, 0); /* it holds the other tests too */
}

STUDYHALL_ONCE int studyhall_main(void) __asm__("main");
int studyhall_main(void) {
    if (studyhall_tests) studyhall_tests();
    fprintf(stderr, "%s%s%s", studyhall_seal, studyhall_exception, studyhall_seal);
    return 0;
}

/* Only a real main may leave out its return. */
#pragma GCC diagnostic warning "-Wreturn-type"
#define main studyhall_own_main

#ifdef __cplusplus
#include <cxxabi.h>
#include <exception>
#include <string>
#include <typeinfo>

inline const char *studyhall_what(const std::exception *error) { return error->what(); }
inline const char *studyhall_what(const std::string *error) { return error->c_str(); }
inline const char *studyhall_what(const void *) { return ""; }

template <class Error> void studyhall_raised(const char *expected, const Error &error) {
    const char *name = abi::__cxa_demangle(abi::__cxa_current_exception_type()->name(), 0, 0, 0);
    snprintf(studyhall_exception, sizeof studyhall_exception, "%.90s %.90s\n%.1000s", name ? name : "?",
             expected, studyhall_what(&error));
}

#define STUDYHALL_OTHERS \
    catch (const std::exception &studyhall_other) { studyhall_raised("", studyhall_other); } \
    catch (...) { studyhall_raised("", 0); }
#endif
