// OpenCL C, the languages that have its looks, and Python. irscope only gives them colours.
#include "core/ir/Dialects.h"

namespace irscope {
namespace {

class SourceDialect final : public Dialect {
public:
    SourceDialect()
        : Dialect("opencl", "source code", {.spelling = {}, .comment = "//", .movesShowInText = false}) {}

private:
    Style styleOfWord(Styling& at) const override {
        const std::string_view bare =
            at.word().substr(std::min(at.word().find_first_not_of('_'), at.word().size()));
        const std::string_view scalar = bare.substr(0, bare.find_first_of("123456789"));
        if (at.word(-1) == "#" || isAmong(bare, {"kernel", "if", "else", "for", "while", "do", "return",
                                                 "switch", "case", "break", "continue", "struct", "typedef"}))
            return Style::Opcode;
        if (isAmong(scalar, {"void", "bool", "char",  "uchar", "short",   "ushort", "int",
                             "uint", "long", "ulong", "half",  "float",   "double", "vec",
                             "ivec", "uvec", "dvec",  "mat",   "sampler", "image"}) ||
            bare.ends_with("_t"))
            return Style::Type;
        if (isAmong(bare, {"global", "local", "constant", "private", "const", "static", "inline", "read_only",
                           "write_only", "restrict", "layout", "uniform", "buffer", "shared", "readonly",
                           "writeonly"}))
            return Style::Metadata;
        return at.word(1) == "(" ? Style::Global : Style::Value;
    }
};

class PythonDialect final : public Dialect {
public:
    PythonDialect()
        : Dialect("python", "Python", {.spelling = {}, .comment = "#", .movesShowInText = false}) {}

private:
    Style styleOfWord(Styling& at) const override {
        if (isAmong(at.word(), {"def", "if", "elif", "else", "for", "in", "while", "return", "import", "from",
                                "as", "and", "or", "not", "with", "class"}))
            return Style::Opcode;
        return at.word(-1) == "@" ? Style::Metadata : at.word(1) == "(" ? Style::Global : Style::Value;
    }
};

} // namespace

const Dialect& python() {
    static const PythonDialect dialect;
    return dialect;
}

const Dialect& sourceCode() {
    static const SourceDialect dialect;
    return dialect;
}

} // namespace irscope
