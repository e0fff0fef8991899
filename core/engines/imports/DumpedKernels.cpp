#include "core/engines/imports/DumpedKernels.h"

#include "core/engines/imports/Finalizer.h"
#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope::importing {
namespace {

using protocol::ListingKind;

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

    bool hasCode() const { return name->suffix == "asm"; }
    /// A retry replaces the first try, and of the widths that compile IGC keeps the widest.
    auto rank() const { return std::tuple(hasCode(), name->retry, width); }
};

/// In the order in which IGC makes them.
std::vector<Attempt> attemptsIn(const DumpFolder& folder) {
    static const QRegularExpression pattern(R"(simd(\d+)_entry_(\d+))");
    QSet<QString> files;
    for (const DumpName& name : folder.files())
        files << name.file;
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
                : attempt.hasCode() && attempt.name->retry < kept.name->retry
                    ? ", so IGC started over with fewer optimisations.\n"
                    : ".\n";
    }
    return text;
}

} // namespace

Result<> sendListings(const DumpFolder& folder, const std::optional<QStringList>& kernels,
                      const Listener& listener) {
    const std::vector<Attempt> attempts = attemptsIn(folder);
    std::vector<Attempt> kept;
    for (const Attempt& attempt : attempts) {
        const auto earlier = std::ranges::find(kept, attempt.kernel, &Attempt::kernel);
        if (earlier == kept.end())
            kept.push_back(attempt);
        else if (attempt.rank() > earlier->rank())
            *earlier = attempt;
    }

    for (const Attempt& attempt : kept) {
        if (!attempt.hasCode() || (kernels && !kernels->contains(toQString(attempt.kernel))))
            continue;
        const auto beside = [&](const char* suffix) {
            return folder.read({.file = attempt.name->file.chopped(3) + suffix});
        };
        std::string figures = attempt.width > 0 ? "simdWidth " + std::to_string(attempt.width) + '\n' : "";
        if (const std::string size = restOfLine(beside("cos"), "TotalInlineLocalMemorySize = ");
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
