#include "core/engines/imports/DumpedKernels.h"

#include "core/engines/imports/Finalizer.h"
#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope::importing {
namespace {

using protocol::ListingKind;

constexpr const char* kPreviousPick = "_previous_kernel_pick";

std::string restOfLine(std::string_view text, std::string_view mark) {
    const std::string_view rest = textAfter(text, mark);
    return std::string(trimmed(rest.substr(0, rest.find('\n'))));
}

/// One try at compiling a kernel. The finalizer writes no assembly for one that it gives up.
struct Attempt {
    const DumpName* name;
    std::string kernel;
    int width = 0;
    int entry = 0;
    std::string spilledBytes;
    bool isDiscarded = false; ///< a retry that IGC has found worse than the first try
    bool fitsProgram = false; ///< it has the width and the spills that .zeinfo gives

    bool hasCode() const { return name->suffix == "asm"; }
    /// Where the dumps say no more, a retry replaces the first try, and IGC keeps the widest that compiles.
    auto rank() const { return std::tuple(hasCode(), fitsProgram, !isDiscarded, name->retry, width); }
};

/// What .zeinfo says of each kernel in the binary. It leaves out a figure that is 0.
class ProgramInfo {
public:
    explicit ProgramInfo(const DumpFolder& folder) {
        static const QRegularExpression nextSection(R"(\n\w+:)");
        const QString kernels =
            toQString(textAfter(folder.read({}, "zeinfo"), "\nkernels:")).section(nextSection, 0, 0);
        for (const QString& kernel : kernels.split("\n  - name:").mid(1))
            kernels_[toBytes(kernel.section(u'\n', 0, 0).trimmed().remove(u'\''))] = toBytes(kernel);
    }

    std::optional<int> figure(const std::string& kernel, const std::string& key) const {
        const auto found = kernels_.find(kernel);
        return found != kernels_.end()
                   ? std::optional(toQString(restOfLine(found->second, ' ' + key + ':')).toInt())
                   : std::nullopt;
    }

private:
    std::map<std::string, std::string> kernels_;
};

/// In the order in which IGC makes them.
std::vector<Attempt> attemptsIn(const DumpFolder& folder, const ProgramInfo& program) {
    static const QRegularExpression pattern(R"(simd(\d+)_entry_(\d+))");
    QSet<QString> files;
    QSet<QString> picks;
    for (const DumpName& name : folder.files()) {
        files << name.file;
        if (name.subject.endsWith(kPreviousPick))
            picks << name.subject.section(kPreviousPick, 0, 0);
    }
    std::vector<Attempt> attempts;
    for (const DumpName& name : folder.files()) {
        if (name.suffix != "asm" &&
            (name.suffix != "visaasm" || files.contains(name.file.chopped(7) + "asm")))
            continue;
        const QRegularExpressionMatch match = pattern.match(name.subject);
        const std::string text = folder.read(name);
        std::string kernel = restOfLine(text, name.suffix == "asm" ? "//.kernel " : ".kernel ");
        std::erase(kernel, '"');
        attempts.push_back({.name = &name,
                            .kernel = kernel.empty() ? name.subject.toStdString() : kernel,
                            .width = match.captured(1).toInt(),
                            .entry = match.captured(2).toInt(),
                            .spilledBytes = restOfLine(text, "//.spill size ")});
        Attempt& attempt = attempts.back();
        attempt.isDiscarded = name.retry > 0 && picks.contains("entry_" + match.captured(2));
        attempt.fitsProgram =
            program.figure(attempt.kernel, "simd_size") == attempt.width &&
            program.figure(attempt.kernel, "spill_size") == toQString(attempt.spilledBytes).toInt();
    }
    std::ranges::stable_sort(attempts, {}, [](const Attempt& each) {
        return std::tuple(each.name->retry, each.entry, -each.width);
    });
    return attempts;
}

std::string describeAttempts(const std::vector<Attempt>& attempts, const Attempt& kept) {
    std::string text;
    for (const Attempt& attempt : attempts) {
        if (attempt.kernel != kept.kernel || attempt.width == 0)
            continue;
        text += "SIMD" + std::to_string(attempt.width) + (attempt.name->retry > 0 ? ", in the retry, " : " ");
        text += !attempt.hasCode()             ? "was given up by the finalizer, as it is at a spill"
                : attempt.spilledBytes.empty() ? "had no spills"
                                               : "spilled " + attempt.spilledBytes + " B";
        text += attempt.name == kept.name ? attempt.name->retry > 0
                                                ? ", and was kept as the last try.\n"
                                                : ", and was kept as the widest that compiled.\n"
                : attempt.hasCode() && attempt.name->retry > kept.name->retry
                    ? ", and was discarded as no better.\n"
                : attempt.hasCode() && attempt.name->retry < kept.name->retry
                    ? ", so IGC started over with fewer optimisations.\n"
                    : ".\n";
    }
    return text;
}

std::vector<Attempt> keptOf(const std::vector<Attempt>& attempts) {
    std::vector<Attempt> kept;
    for (const Attempt& attempt : attempts) {
        const auto earlier = std::ranges::find(kept, attempt.kernel, &Attempt::kernel);
        if (earlier == kept.end())
            kept.push_back(attempt);
        else if (attempt.rank() > earlier->rank())
            *earlier = attempt;
    }
    return kept;
}

bool outlivesRetry(const Attempt& kept, const std::vector<Attempt>& attempts) {
    return std::ranges::any_of(attempts, [&](const Attempt& each) {
        return each.kernel == kept.kernel && each.name->retry > kept.name->retry;
    });
}

} // namespace

QStringList kernelsOfDiscardedRetry(const DumpFolder& folder) {
    const std::vector<Attempt> attempts = attemptsIn(folder, ProgramInfo(folder));
    QStringList kernels;
    for (const Attempt& kept : keptOf(attempts))
        if (outlivesRetry(kept, attempts))
            kernels << toQString(kept.kernel);
    return kernels;
}

Result<> sendListings(const DumpFolder& folder, const std::optional<QStringList>& kernels,
                      const Listener& listener) {
    const ProgramInfo program(folder);
    const std::vector<Attempt> attempts = attemptsIn(folder, program);
    for (const Attempt& attempt : keptOf(attempts)) {
        if (!attempt.hasCode() || (kernels && !kernels->contains(toQString(attempt.kernel))))
            continue;
        const auto beside = [&](const char* suffix) {
            return folder.read({.file = attempt.name->file.chopped(3) + suffix});
        };
        std::string figures = attempt.width > 0 ? "simdWidth " + std::to_string(attempt.width) + '\n' : "";
        if (outlivesRetry(attempt, attempts))
            figures += std::string(kRetryWasDiscarded) + '\n';
        if (const std::optional<int> bytes = program.figure(attempt.kernel, "slm_size"))
            figures += "localMemoryBytes " + std::to_string(*bytes);
        else if (const std::string size = restOfLine(beside("cos"), "TotalInlineLocalMemorySize = ");
                 !size.empty())
            figures += "localMemoryBytes " + size;
        for (const auto& [kind, text] : {std::pair(ListingKind::Isa, folder.read(*attempt.name)),
                                         {ListingKind::Figures, figures},
                                         {ListingKind::Attempts, describeAttempts(attempts, attempt)},
                                         {ListingKind::Visa, beside("visaasm")},
                                         {ListingKind::VisaIr, beside("visa.ll")}})
            if (!text.empty())
                TRY(listener.onEvent(protocol::Listing{.kind = kind,
                                                       .kernel = attempt.kernel,
                                                       .text = text.ends_with('\n') ? text : text + '\n'}));
        TRY(sendFinalizerSteps(folder, *attempt.name, attempt.kernel, listener));
    }
    return {};
}

} // namespace irscope::importing
