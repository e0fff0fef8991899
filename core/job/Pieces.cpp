#include "core/job/Pieces.h"

#include "core/job/Target.h"
#include "core/support/Text.h"

#include <QFileInfo>

#include <set>

namespace irscope {
namespace {

std::string_view quotedAfter(std::string_view text, std::string_view mark) {
    const std::string_view rest = textAfter(text, mark);
    return rest.substr(0, rest.find_first_of("\"'\n"));
}

/// What tells the modules of two compilations apart. Each member is empty where a print does not say it.
struct Identity {
    std::string_view source;
    std::string_view architecture;
    std::set<std::string_view> devices;

    static Identity of(std::string_view module) {
        const std::string_view triple = quotedAfter(module, "target triple = \"");
        Identity identity{.source = quotedAfter(module, "source_filename = \""),
                          .architecture = triple.substr(0, triple.find('-'))};
        constexpr std::string_view kMark = R"("target-cpu"=")";
        for (std::size_t at = module.find(kMark); at != std::string_view::npos;
             at = module.find(kMark, at + 1))
            identity.devices.insert(quotedAfter(module.substr(at), kMark));
        return identity;
    }

    bool contradicts(const Identity& other) const {
        const auto differ = [](std::string_view one, std::string_view two) {
            return !one.empty() && !two.empty() && one != two;
        };
        const auto isShared = [&](std::string_view device) { return other.devices.contains(device); };
        return differ(source, other.source) || differ(architecture, other.architecture) ||
               (!devices.empty() && !other.devices.empty() && std::ranges::none_of(devices, isShared));
    }

    QString name() const {
        QStringList words{QFileInfo(toQString(source)).fileName(),
                          toQString(devices.empty() ? architecture : *devices.begin())};
        words.removeAll(QString());
        return words.join(u'/');
    }
};

/// Each piece starts with a line that `startsOne` accepts, but for the first.
std::vector<std::string_view> cutAt(std::string_view text, auto startsOne) {
    std::vector<std::string_view> pieces;
    std::size_t start = 0;
    for (const std::string_view line : splitLines(text))
        if (const std::size_t at = line.data() - text.data(); startsOne(line) && at > 0) {
            pieces.push_back(text.substr(start, at - start));
            start = at;
        }
    pieces.push_back(text.substr(start));
    return pieces;
}

/// LLVM prints these lines in this order, and before all else.
std::vector<TextPiece> modulesIn(std::string_view text) {
    constexpr std::array kHeadings{"; ModuleID = '",
                                   "source_filename = ", "target datalayout = ", "target triple = "};
    std::set<const char*> seen;
    bool hasFunction = false;
    const auto startsModule = [&](std::string_view line) {
        hasFunction |= line.starts_with("define ");
        const auto* heading =
            std::ranges::find_if(kHeadings, [&](const char* each) { return line.starts_with(each); });
        if (heading == kHeadings.end() || seen.insert(*heading).second || !std::exchange(hasFunction, false))
            return false;
        seen = {*heading};
        return true;
    };
    std::vector<TextPiece> modules;
    for (const std::string_view module : cutAt(text, startsModule)) {
        const std::string_view function = textAfter(textAfter(module, "\ndefine "), "@");
        const QString first = toQString(function.substr(0, function.find_first_of("(\n")));
        const QString name = Identity::of(module).name();
        modules.push_back(
            {.candidate = {.name = QString::number(modules.size() + 1) + (name.isEmpty() ? "" : u'/' + name),
                           .description = first.isEmpty() ? "no functions" : "starts with " + first},
             .text = module});
    }
    return modules;
}

/// Appends a dump to the piece that it follows.
void extend(std::string_view& piece, std::string_view dump) {
    piece = {piece.data(), piece.size() + dump.size()};
}

std::vector<TextPiece> compilationsOfLlvm(std::string_view log) {
    std::vector<TextPiece> all;
    Identity current;
    for (const std::string_view dump :
         cutAt(log, [](std::string_view line) { return contains(line, "*** IR Dump "); })) {
        Identity own = Identity::of(dump);
        if (all.empty() || own.contradicts(current)) {
            all.push_back({.text = dump});
            current = {};
        } else {
            extend(all.back().text, dump);
        }
        if (!own.architecture.empty() && current.devices.empty()) {
            current = std::move(own);
            all.back().candidate = {.name = current.name(), .description = toQString(current.architecture)};
        }
    }
    // clang may go on to crash on the host's code, before it has dumped any.
    std::string_view& last = all.back().text;
    if (const std::size_t crash = last.find("\nPLEASE submit");
        crash != std::string_view::npos && !current.architecture.empty())
        if (const std::string_view triple = textAfter(last.substr(crash), " -cc1 -triple ");
            !triple.empty() && !triple.starts_with(current.architecture))
            last = last.substr(0, crash + 1);
    const auto isForHost = [](const TextPiece& piece) {
        return vendorOf(piece.candidate.description) == nullptr;
    };
    if (!std::ranges::all_of(all, isForHost))
        std::erase_if(all, isForHost);
    return all;
}

/// A JIT starts anew where its first pass comes again, on a module that is no longer lowered to LLVM's
/// dialect.
std::vector<TextPiece> compilationsOfMlir(std::string_view log) {
    constexpr std::string_view kBanner = "// -----// IR Dump ";
    const auto passOf = [&](std::string_view dump) {
        const std::string_view banner = textAfter(dump, kBanner);
        return banner.substr(0, banner.find_first_of("(\n"));
    };
    const std::string_view first = passOf(log);
    std::vector<TextPiece> all;
    bool wasLowered = false;
    for (const std::string_view dump :
         cutAt(log, [&](std::string_view line) { return line.starts_with(kBanner); })) {
        const bool isLowered = contains(dump, "llvm.return");
        if (all.empty() || (wasLowered && !isLowered && passOf(dump) == first && contains(dump, "\nmodule ")))
            all.push_back({.text = dump});
        else
            extend(all.back().text, dump);
        wasLowered = isLowered;
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        const std::string_view function = textAfter(textAfter(all[index].text, ".func "), "@");
        all[index].candidate.name =
            QString::number(index + 1) + u'/' + toQString(function.substr(0, function.find_first_of("(\n")));
    }
    return all;
}

} // namespace

std::vector<TextPiece> piecesOf(std::string_view text, Format format) {
    // The modules of a test are for `split-file`.
    if (format == Format::LlvmText && !contains(text, "RUN:"))
        return modulesIn(text);
    if (format == Format::Log)
        return compilationsOfLlvm(text);
    return format == Format::Mlir ? compilationsOfMlir(text) : std::vector<TextPiece>{{.text = text}};
}

} // namespace irscope
