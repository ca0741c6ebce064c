// Stands in for testlib.h where a checker comes without it. It has the calls that checkers commonly make,
// under testlib's names. A checker that needs another does not compile, and must bring the real header.
#pragma once
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

enum TResult { _ok = 0, _wa = 1, _pe = 2, _fail = 3, _dirt = 4, _points = 7, _unexpected_eof = 8, _partially = 16 };
#define _pc(share) _partially

template <class... A> std::string format(const std::string &pattern, A... values) {
    if (!sizeof...(values)) return pattern;
    std::string text(std::snprintf(nullptr, 0, pattern.c_str(), values...), ' ');
    std::snprintf(&text[0], text.size() + 1, pattern.c_str(), values...);
    return text;
}
template <class T> std::string vtos(const T &value) { std::ostringstream text; text << value; return text.str(); }
template <class T> std::string toString(const T &value) { return vtos(value); }
[[noreturn]] inline void quit(TResult result, const std::string &words);

class InStream {
    typedef const std::string &Name;
    std::string text;
    size_t at = 0;
    bool is_students = false;
    void skip(const char *blanks) { while (at < text.size() && text[at] && std::strchr(blanks, text[at])) at++; }
    // As testlib has it, a number has no plus, no exponent and no leading zero.
    std::string numeral(bool may_have_point) {
        std::string word = readToken(), digits = word.substr(word[0] == '-');
        size_t point = may_have_point ? digits.find('.') : std::string::npos;
        std::string whole = digits.substr(0, point), rest = point == std::string::npos ? "0" : digits.substr(point + 1);
        if (whole.empty() || rest.empty() || (whole + rest).find_first_not_of("0123456789") != std::string::npos
            || (whole[0] == '0' && whole.size() > 1) || (!may_have_point && word == "-0"))
            quit(_pe, "expected a number, found " + word.substr(0, 64));
        return word;
    }
    template <class T> T within(T value, T least, T most) {
        if (value < least || value > most) quit(_wa, vtos(value) + " is out of range");
        return value;
    }
    template <class Read> auto several(int count, Read read) {
        std::vector<decltype(read())> values;
        for (int i = 0; i < count; i++) values.push_back(read());
        return values;
    }

public:
    void load(const char *path, bool students) {
        std::ifstream file(path, std::ios::binary);
        if (!file) ::quit(_fail, "a file is missing");
        text.assign(std::istreambuf_iterator<char>(file), {});
        is_students = students;
    }
    // What is wrong with the input or the expected output is not the student's fault.
    [[noreturn]] void quit(TResult result, const std::string &words) { ::quit(is_students ? result : _fail, words); }
    template <class... A> [[noreturn]] void quitf(TResult result, Name pattern, A... values) { quit(result, ::format(pattern, values...)); }
    template <class... A> void quitif(bool when, TResult result, Name pattern, A... values) { if (when) quitf(result, pattern, values...); }
    template <class... A> void ensuref(bool holds, Name pattern, A... values) { quitif(!holds, _wa, pattern, values...); }

    bool eof() { return at >= text.size(); }
    char curChar() { return eof() ? char(255) : text[at]; }
    char nextChar() { return eof() ? char(255) : text[at++]; }
    char readChar() { return nextChar(); }
    char readChar(char wanted) { if (nextChar() != wanted) quit(_pe, "unexpected character"); return wanted; }
    char readSpace() { return readChar(' '); }
    void skipChar() { nextChar(); }
    void skipBlanks() { skip(" \t\r\n"); }
    bool seekEof() { skipBlanks(); return eof(); }
    bool eoln() {
        size_t length = !text.compare(at, 2, "\r\n") ? 2 : curChar() == '\n';
        at += length;
        return length || eof();
    }
    bool seekEoln() { skip(" \t"); return eoln(); }
    void readEoln() { if (!eoln()) quit(_pe, "expected the end of a line"); }
    void readEof() { if (!eof()) quit(_pe, "expected the end of the output"); }
    std::string readLine() {
        std::string line;
        while (!eoln()) line += text[at++];
        return line;
    }
    std::string readString() { return readLine(); }
    void nextLine() { readLine(); }
    std::string readToken() {
        if (seekEof()) quit(_unexpected_eof, "the output ends too early");
        size_t start = at;
        at = std::min(text.find_first_of(" \t\r\n", at), text.size());
        return text.substr(start, at - start);
    }
    std::string readWord() { return readToken(); }
    long long readLong(long long least = LLONG_MIN, long long most = LLONG_MAX, Name = "") {
        std::string word = numeral(false);
        errno = 0;
        long long value = std::strtoll(word.c_str(), nullptr, 10);
        if (errno) quit(_pe, "the number is too large");
        return within(value, least, most);
    }
    int readInt(int least = INT_MIN, int most = INT_MAX, Name = "") { return readLong(least, most); }
    int readInteger(int least = INT_MIN, int most = INT_MAX, Name = "") { return readLong(least, most); }
    double readDouble(double least = -1e300, double most = 1e300, Name = "") {
        return within(std::strtod(numeral(true).c_str(), nullptr), least, most);
    }
    double readReal(double least = -1e300, double most = 1e300, Name = "") { return readDouble(least, most); }
    std::vector<int> readInts(int count, int least = INT_MIN, int most = INT_MAX, Name = "") {
        return several(count, [&] { return readInt(least, most); });
    }
    std::vector<long long> readLongs(int count, long long least = LLONG_MIN, long long most = LLONG_MAX, Name = "") {
        return several(count, [&] { return readLong(least, most); });
    }
    std::vector<double> readDoubles(int count, double least = -1e300, double most = 1e300, Name = "") {
        return several(count, [&] { return readDouble(least, most); });
    }
};
static InStream inf, ouf, ans;

[[noreturn]] inline void quit(TResult result, const std::string &words) {
    if (result == _ok && !ouf.seekEof()) quit(_dirt, "there is more output than was asked for");
    const char *opening = result == _points ? "points " : result == _partially ? "partially correct " : "";
    std::fprintf(stderr, "%s%s\n", opening, words.c_str());
    std::exit(result);
}
template <class... A> [[noreturn]] void quitf(TResult result, const std::string &pattern, A... values) { quit(result, ::format(pattern, values...)); }
template <class... A> void quitif(bool when, TResult result, const std::string &pattern, A... values) { if (when) quitf(result, pattern, values...); }
template <class... A> void ensuref(bool holds, const std::string &pattern, A... values) { quitif(!holds, _fail, pattern, values...); }
template <class... A> [[noreturn]] void quitp(double points, const std::string &pattern = "", A... values) {
    quit(_points, ::format("%.10f ", points) + ::format(pattern, values...));
}
#define ensure(holds) ensuref(bool(holds), "%s", #holds)
template <class... A> void setName(A...) {}
inline void setTestCase(int) {}
inline void registerTestlibCmd(int count, char **arguments) {
    if (count < 4) quit(_fail, "a checker takes three files");
    inf.load(arguments[1], false), ouf.load(arguments[2], true), ans.load(arguments[3], false);
}

inline double doubleDelta(double expected, double result) {
    double gap = std::fabs(result - expected);
    return std::fabs(expected) > 1e-9 ? std::min(gap, std::fabs(gap / expected)) : gap;
}
inline bool doubleCompare(double expected, double result, double allowed) {
    if (!std::isfinite(expected)) return expected == result || (std::isnan(expected) && std::isnan(result));
    return doubleDelta(expected, result) <= allowed + 1e-15;
}
inline std::string compress(const std::string &text) { return text.size() > 64 ? text.substr(0, 61) + "..." : text; }
inline std::string englishEnding(int n) { return n % 100 / 10 == 1 || n % 10 > 3 || n % 10 < 1 ? "th" : n % 10 == 1 ? "st" : n % 10 == 2 ? "nd" : "rd"; }
inline std::string upperCase(std::string text) { for (char &one : text) one = std::toupper((unsigned char)one); return text; }
inline std::string lowerCase(std::string text) { for (char &one : text) one = std::tolower((unsigned char)one); return text; }
inline std::string trim(const std::string &text) {
    size_t first = text.find_first_not_of(" \t\r\n");
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}
