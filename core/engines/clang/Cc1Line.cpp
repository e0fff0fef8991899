#include "core/engines/clang/Cc1Line.h"

#include <QRegularExpression>

namespace irscope {
namespace {

QRegularExpression wholeWord(const QString& pattern) {
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern));
}

} // namespace

QStringList Cc1Line::valuesOf(const QString& flag) const {
    QStringList values;
    for (qsizetype at = 0; at + 1 < words_.size(); ++at)
        if (words_[at] == flag)
            values << words_[++at];
    return values;
}

QString Cc1Line::valueOf(const QString& flag) const {
    const QStringList values = valuesOf(flag);
    return values.value(values.size() - 1);
}

QStringList Cc1Line::suffixesOf(const QString& prefix) const {
    QStringList suffixes;
    for (const QString& word : words_)
        if (word.startsWith(prefix))
            suffixes << word.mid(prefix.size());
    return suffixes;
}

bool Cc1Line::isOn(const QString& flag, const QString& opposite, bool otherwise) const {
    const qsizetype on = words_.lastIndexOf(flag);
    const qsizetype off = words_.lastIndexOf(opposite);
    return on == off ? otherwise : on > off;
}

QString Cc1Line::device() const {
    QString device = valueOf("-target-cpu");
    for (const QString feature : {"sramecc", "xnack"})
        for (const QChar sign : {u'+', u'-'})
            if (valuesOf("-target-feature").contains(sign + feature))
                device += u':' + feature + sign;
    return device;
}

QString Cc1Line::level() const {
    const QStringList levels = words_.filter(wholeWord(R"(-O(\d*|[szg]|fast))"));
    if (levels.empty())
        return language() == "cl" && !words_.contains("-cl-opt-disable") ? "O2" : "O0";
    const QString last = levels.back().mid(1);
    return last == "O" || last == "Og" ? "O1" : last == "Ofast" || last.mid(1).toInt() > 3 ? "O3" : last;
}

QStringList Cc1Line::plugins() const {
    return suffixesOf("-fpass-plugin=");
}

bool Cc1Line::makesCode() const {
    return words_.filter(wholeWord("-emit-llvm(-bc)?")).empty();
}

QString Cc1Line::flagWithOwnPasses() const {
    return words_
        .filter(
            wholeWord("-f(sanitize|sanitize-coverage-type|profile-instrument|profile-instrument-use(-path)?|"
                      "profile-sample-use|memory-profile|veclib)=.*|"
                      "-f(debug-info-for-profiling|pseudo-probe-for-profiling|experimental-loop-fusion)|"
                      "-mlink-builtin-bitcode-postopt|--?hipstdpar"))
        .value(0);
}

protocol::ClangPipeline Cc1Line::pipeline() const {
    using Link = protocol::ClangPipeline::Link;
    const bool isThin = words_.contains("-flto=thin");
    return {.level = level().toStdString(),
            .link = isThin                                            ? Link::Thin
                    : words_.filter(wholeWord("-flto(=.*)?")).empty() ? Link::None
                                                                      : Link::Full,
            .unrolls = isOn("-funroll-loops", "-fno-unroll-loops", level() != "O0" && level() != "O1"),
            .interchanges = isOn("-floop-interchange", "-fno-loop-interchange", false),
            .vectorizesLoops = words_.contains("-vectorize-loops"),
            .vectorizesSlp = words_.contains("-vectorize-slp"),
            .mergesFunctions = words_.contains("-fmerge-functions"),
            .profilesCallGraph = !words_.contains("-no-integrated-as")};
}

QStringList Cc1Line::llvmOptions() const {
    QStringList options = valuesOf("-mllvm");
    // Older drivers add this to every line. No GPU has such vectors, and later LLVMs would refuse it.
    options.removeAll("-treat-scalable-fixed-error-as-warning");
    if (const QString model = valueOf("-mrelocation-model"); !model.isEmpty())
        options << "-relocation-model=" + model;

    // The driver does not spell out CUDA's default. HIP's honours pragmas, and so leaves it to the IR.
    const QStringList contraction = suffixesOf("-ffp-contract=");
    const bool isFastUnasked =
        language() == "cuda" ||
        !words_.filter(wholeWord("-ffast-math|-cl-(fast-relaxed-math|unsafe-math-optimizations)")).empty();
    if (contraction.empty() ? isFastUnasked : contraction.back() == "fast")
        options << "-fp-contract=fast";

    for (const auto& [flag, option] : {
             std::pair("-ffunction-sections", "-function-sections"),
             {"-fdata-sections", "-data-sections"},
             {"-faddrsig", "-addrsig"},
             {"-fstack-size-section", "-stack-size-section"},
         })
        if (words_.contains(flag))
            options << option;
    for (const auto& [prefix, option] : {std::pair("-mcmodel=", "-code-model="),
                                         {"-falign-loops=", "-align-loops="},
                                         {"-debugger-tuning=", "-debugger-tune="}})
        if (const QStringList values = suffixesOf(prefix); !values.empty())
            options << option + values.back();
    return options;
}

Cc1Line Cc1Line::withoutFlags(const char* alone, const char* withValue) const {
    const QRegularExpression single = wholeWord(alone);
    const QRegularExpression pair = wholeWord(withValue);
    QStringList kept;
    for (qsizetype at = 0; at < words_.size(); ++at) {
        if (words_[at] == "-mllvm")
            kept << words_.mid(at++, 2);
        else if (words_[at].contains(pair))
            ++at;
        else if (!words_[at].contains(single))
            kept << words_[at];
    }
    return Cc1Line(kept);
}

Cc1Line Cc1Line::withoutOutputs() const {
    return withoutFlags(
        "-(S|E|Eonly|fsyntax-only|emit-(obj|llvm|llvm-bc)|sys-header-deps|module-file-deps|MP|MG|H|v|"
        "fcolor-diagnostics|ftime-trace|fdiagnostics-parseable-fixits)|"
        "-(ftime-trace|stats-file|fthin-link-bitcode|coverage-notes-file)=.*",
        "-(o|dependency-file|dependency-dot|MT|serialize-diagnostic-file|diagnostic-log-file|"
        "opt-record-file|split-dwarf-output|stack-usage-file|header-include-file|dumpdir|"
        "fdiagnostics-format)");
}

Cc1Line Cc1Line::withoutHeaders() const {
    return withoutFlags("-finclude-default-header|-f(debug|coverage)-compilation-dir=.*",
                        "-(I|isystem|iquote|idirafter|isysroot|include|include-pch|imacros|resource-dir|"
                        "internal-(externc-)?isystem|c-isystem|cxx-isystem)");
}

Cc1Line Cc1Line::with(const QStringList& flags) const {
    const qsizetype end = words_.contains("-x") ? words_.lastIndexOf("-x") : words_.size() - 1;
    return Cc1Line(words_.mid(0, end) + flags + words_.mid(end));
}

Cc1Line Cc1Line::without(const QString& flag) const {
    Cc1Line line = *this;
    line.words_.removeAll(flag);
    return line;
}

Cc1Line Cc1Line::withSource(const QString& path) const {
    return Cc1Line(words_.mid(0, words_.size() - 1) << path);
}

} // namespace irscope
