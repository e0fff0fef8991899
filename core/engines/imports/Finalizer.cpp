#include "core/engines/imports/Finalizer.h"

#include "core/ir/assembly/Assembly.h"
#include "core/protocol/Wire.h"
#include "core/support/Text.h"

#include <QRegularExpression>

#include <deque>
#include <set>

namespace irscope::importing {
namespace {

/// A kernel after one pass.
struct Version {
    std::string text;
    protocol::Layout layout;
    std::uint32_t instructions = 0;
    QStringList spilled; ///< the declarations of the variables that have been spilled so far

    void addLine(std::string_view line) {
        text.append(line).push_back('\n');
        layout.lineIds.push_back(0);
        if (!layout.blocks.empty())
            ++layout.blocks.back().lineCount;
    }
    void startBlock() {
        layout.blocks.push_back({.firstLine = static_cast<std::uint32_t>(layout.lineIds.size())});
    }
};

Version readVisa(std::string_view dump) {
    Version version;
    for (const std::string_view line : splitLines(dump)) {
        if (line.ends_with(':') && !line.starts_with('/')) {
            if (!version.layout.blocks.empty())
                version.layout.blocks.back().successors = {
                    static_cast<std::uint32_t>(version.layout.blocks.size())};
            version.startBlock();
            version.addLine(line);
        } else if (const std::size_t id = line.find("/// $"); id != std::string_view::npos) {
            version.addLine("    " + std::string(trimmed(line.substr(0, id))) + ' ' +
                            std::string(line.substr(id + 1)));
        }
    }
    return version;
}

/// The running numbers, the dependences and the bank conflicts at the end of a line would change at every
/// step.
Version readG4(std::string_view dump) {
    static const QRegularExpression header(R"(\A(BB\d+)\s+Preds:.*Succs:(.*))");
    static const QRegularExpression notes(R"((// \$-?\d+)[^;]*(;[^{]*)?.*)");
    Version version;
    QHash<QString, std::uint32_t> blockByName;
    std::vector<QStringList> successors;
    for (const std::string_view line : splitLines(dump)) {
        if (line.starts_with("//.declare") && contains(line, "(spilled"))
            version.spilled << toQString(line.substr(11)).simplified();
        if (const QRegularExpressionMatch match =
                line.starts_with("BB") ? header.match(toQString(line)) : QRegularExpressionMatch();
            match.hasMatch()) {
            blockByName[match.captured(1)] = version.layout.blocks.size();
            successors.push_back(match.captured(2).split(u' ', Qt::SkipEmptyParts));
            version.startBlock();
            version.addLine(toBytes(match.captured(1)) + ':');
        } else if (!successors.empty() && !trimmed(line).empty() && !line.starts_with("//")) {
            const QString code = toQString(line).replace(notes, R"(\1\2)").simplified();
            version.addLine((code.section(u' ', 0, 0).endsWith(u':') ? "" : "    ") + toBytes(code));
        }
    }
    for (std::size_t block = 0; block < successors.size(); ++block)
        for (const QString& name : successors[block])
            if (blockByName.contains(name))
                version.layout.blocks[block].successors.push_back(blockByName[name]);
    return version;
}

/// Gives each line the id that it had before. The finalizer says only which vISA instruction a line is from,
/// so among the lines from one, those with the same opcode are paired first, and then those with the same
/// role.
class Identifier {
public:
    void identify(Version& version) {
        const std::vector<std::string_view> lines = splitLines(version.text);
        std::vector<std::uint32_t>& ids = version.layout.lineIds;
        std::array<Candidates, 2> next;
        std::set<std::uint32_t> taken;
        for (const bool byRole : {false, true}) {
            for (std::size_t line = 0; line < lines.size(); ++line) {
                std::deque<std::uint32_t>& candidates =
                    earlier_.at(byRole ? 1 : 0)[keyOf(lines[line], byRole)];
                for (; ids[line] == 0 && !candidates.empty(); candidates.pop_front())
                    ids[line] = taken.insert(candidates.front()).second ? candidates.front() : 0;
            }
        }
        for (std::size_t line = 0; line < lines.size(); ++line) {
            ids[line] = ids[line] != 0 ? ids[line] : ++lastId_;
            version.instructions += lines[line].starts_with(' ') ? 1 : 0;
            for (const bool byRole : {false, true})
                next.at(byRole ? 1 : 0)[keyOf(lines[line], byRole)].push_back(ids[line]);
        }
        earlier_ = std::move(next);
    }

private:
    using Candidates = std::map<std::string, std::deque<std::uint32_t>>;

    static std::string keyOf(std::string_view line, bool byRole) {
        if (!line.starts_with(' '))
            return std::string(line);
        const std::string_view origin = textAfter(line, "// $");
        const std::string_view opcode = partsOf(line).opcode;
        const char* role =
            contains(opcode, "spill") || contains(line, "scratch write") || contains(line, "space spill")
                ? "spill"
            : contains(opcode, "fill") || contains(line, "scratch read") || contains(line, "space fill")
                ? "fill"
            : opcode.starts_with("intrinsic") || opcode.starts_with("sync") || origin.empty() ? nullptr
                                                                                              : "code";
        const bool isSpillCode = role != nullptr && role != std::string_view("code");
        return std::string(origin.substr(0, origin.find(';'))) + ' ' +
               (role != nullptr && (byRole || isSpillCode) ? role : std::string(opcode));
    }

    std::array<Candidates, 2> earlier_;
    std::uint32_t lastId_ = 1U << 30; ///< far from the ids of the IR
};

/// By the rest of their names, as "041.after.remat".
std::vector<DumpName> dumpsOfPasses(const DumpFolder& folder, const DumpName& assembly,
                                    const std::string& kernel) {
    std::vector<DumpName> dumps;
    for (DumpName name : folder.files()) {
        if (name.suffix != "g4" || name.retry != assembly.retry ||
            !name.subject.startsWith(assembly.subject + u'.'))
            continue;
        name.subject = name.subject.sliced(assembly.subject.size() + 1);
        dumps.push_back(std::move(name));
    }
    dumps = dumps.empty() ? folder.finalizerDumpsNamedFor(toQString(kernel)) : dumps;
    std::erase_if(dumps, [](const DumpName& name) { return name.subject.section(u'.', 1, 1) != "after"; });
    return dumps;
}

} // namespace

Result<> sendFinalizerSteps(const DumpFolder& folder, const DumpName& assembly, const std::string& kernel,
                            const Listener& listener) {
    const std::vector<DumpName> dumps = dumpsOfPasses(folder, assembly, kernel);
    if (dumps.empty())
        return {};
    protocol::LateSteps late{.stage = "Finalizer"};
    Identifier identifier;
    Version last;
    const auto add = [&](const QString& pass, const char* dialect, Version version) -> Result<> {
        if (version.text.empty() || version.text == last.text)
            return {};
        identifier.identify(version);
        protocol::StepLog log;
        for (const QSet<QString> earlier(last.spilled.begin(), last.spilled.end());
             const QString& variable : version.spilled)
            log.output += earlier.contains(variable) ? "" : toBytes(variable) + '\n';
        for (const auto& [what, text] : {std::pair("text", version.text),
                                         {"layout", protocol::encode(version.layout)},
                                         {"log", protocol::encode(log)}})
            TRY(listener.onEvent(
                protocol::Listing{.kind = protocol::ListingKind::LateContent,
                                  .kernel = protocol::LateSteps::nameOf(kernel, late.steps.size(), what),
                                  .text = text}));
        late.steps.push_back(
            {.pass = toBytes(pass), .dialect = dialect, .instructions = version.instructions});
        last = std::move(version);
        return {};
    };

    TRY(add("vISA", "visa", readVisa(folder.read({.file = assembly.file.chopped(3) + "visaasm"}))));
    for (const DumpName& name : dumps) // a round's number becomes the occurrence of its pass
        TRY(add(name.subject.section(u'.', 2, 2), "g4", readG4(folder.read(name))));
    return listener.onEvent(protocol::Listing{
        .kind = protocol::ListingKind::LateSteps, .kernel = kernel, .text = protocol::encode(late)});
}

} // namespace irscope::importing
