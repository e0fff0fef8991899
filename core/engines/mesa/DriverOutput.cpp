#include "core/engines/mesa/DriverOutput.h"

#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope::mesa {
namespace {

constexpr std::string_view kPipelineStart = "*** The pipeline starts\n";

/// From the drivers' headings to the names of steps, each of which stands for all passes since the last
/// snapshot.
constexpr auto kHeadings = std::to_array<std::pair<const char*, const char*>>({
    {"NIR (from SPIR-V)", "spirv-to-nir"},
    {"NIR (SSA form)", "optimize-nir"},
    {"NIR (final form)", "nir-out-of-ssa"},
    {"NIR shader before instruction selection", "lower-nir"},
    {"After Instruction Selection", "aco-isel"},
    {"After Spilling", "aco-optimize-and-spill"},
    {"After RA", "aco-schedule-and-allocate"},
    {"After lowering to hw", "aco-lower-to-hardware"},
});

/// Mesa indents with tabs, or not at all.
std::string indentedWithSpaces(std::string_view line) {
    const std::size_t tabs = std::min(line.find_first_not_of('\t'), line.size());
    const std::string_view rest =
        tabs > 0 ? trimmed(line.substr(tabs)) : line.substr(0, line.find_last_not_of(' ') + 1);
    return std::string(2 * tabs, ' ').append(rest);
}

class DumpReader {
public:
    std::vector<Snapshot> read(std::string_view dumps) {
        for (const std::string_view line : splitLines(dumps))
            if (!startsSnapshot(line) && !(isOpen_ && goesOn(line)))
                takeHeading(line);
        std::erase_if(all_, [](const Snapshot& each) {
            return each.stage == nullptr || each.text.empty() || contains(each.text, "\ninternal: true");
        });
        return std::move(all_);
    }

private:
    void open(const char* dialect, std::string pass, int width = 0) {
        all_.push_back({.stage = stage_, .pass = std::move(pass), .dialect = dialect, .width = width});
        isOpen_ = true;
    }

    bool startsSnapshot(std::string_view line) {
        static const QRegularExpression fileOfPass(
            R"(\A\*\*\* File (?:.*/)?[A-Z]+(\d+)-.*-\d\d+-\d\d+-(\w+)\z)");
        if (line.starts_with("shader: MESA_SHADER_")) {
            stage_ = shaderStageNamed(toQString(textAfter(line, "MESA_SHADER_")));
            // RADV lowers the stages that it merges under one heading.
            const bool isMerged = heading_.empty() && !all_.empty() && all_.back().pass == "lower-nir";
            open("nir", isMerged           ? "lower-nir"
                        : heading_.empty() ? "spirv-to-optimized-nir"
                                           : std::exchange(heading_, {}));
            return goesOn(line);
        }
        if (line.starts_with("ACO shader stage:")) {
            const bool repeats =
                !all_.empty() && all_.back().pass == heading_; // as Mesa 22 labels two of them
            open("aco", repeats || heading_.empty() ? "aco-lower-to-hardware" : heading_);
            heading_.clear();
            return goesOn(line);
        }
        if (const QRegularExpressionMatch match =
                line.starts_with("*** File ") ? fileOfPass.match(toQString(line)) : QRegularExpressionMatch();
            match.hasMatch()) {
            open("brw", match.captured(2) == "start" ? "nir-to-brw" : toBytes(match.captured(2)),
                 match.captured(1).toInt());
            return true;
        }
        if (!line.ends_with(" LLVM IR:"))
            return false;
        stage_ =
            shaderStageNamed(line.starts_with("Pixel")            ? "frag"
                             : line.starts_with("Tessellation E") ? "tese"
                             : line.starts_with("Tessellation")   ? "tesc"
                                                                  : toQString(line.substr(0, 4)).toLower());
        open("llvm", "nir-to-llvm");
        return true;
    }

    /// Whether the line belongs to the snapshot that is open.
    bool goesOn(std::string_view line) {
        // The counts of live registers, and ACO's marks of last uses, would show as changes of every line.
        static const QRegularExpression ofAco(R"(\A\t\( *\d+ vgpr, +\d+ sgpr\)\K *|\(kill\))");
        static const QRegularExpression ofBrw(R"(\A(\{ *\d+\})? *\d+: )");
        static const QRegularExpression startOfDemand(R"(\A\t\( *\d+ vgpr, +\d+ sgpr\))");
        Snapshot& snapshot = all_.back();
        std::string kept;
        if (snapshot.dialect == "brw") {
            isOpen_ = toQString(line).contains(ofBrw);
            kept = "  " + toBytes(toQString(line).remove(ofBrw).trimmed());
        } else if (snapshot.dialect == "aco") {
            isOpen_ = !line.empty();
            if (line.starts_with("\tlive ") || line.starts_with("\tdemand:"))
                return true;
            kept = indentedWithSpaces(toBytes(toQString(line).remove(ofAco).replace(startOfDemand, "\t")));
        } else if (snapshot.dialect == "nir") {
            const bool followsFunction =
                snapshot.text.ends_with("\n}\n") || snapshot.text.ends_with("\n}\n\n");
            isOpen_ = !followsFunction || line.empty() || line.starts_with("decl_function") ||
                      line.starts_with("impl ");
            kept = indentedWithSpaces(line);
        } else {
            isOpen_ = line.empty() || std::isupper(static_cast<unsigned char>(line.front())) == 0 ||
                      contains(line, "; preds") || contains(line, "; No pred");
            kept = line;
        }
        if (isOpen_)
            snapshot.text.append(kept).push_back('\n');
        return isOpen_;
    }

    /// A debug build prints the name of each of NIR's passes, and the shader after those that changed it.
    void takeHeading(std::string_view line) {
        static const QRegularExpression nameOfPass(R"(\A[a-z][a-z0-9]*(_[a-z0-9]+)+\z)");
        const auto* known =
            std::ranges::find_if(kHeadings, [&](const auto& each) { return line.starts_with(each.first); });
        if (known != kHeadings.end())
            heading_ = known->second;
        else if (toQString(line).contains(nameOfPass))
            heading_ = line;
        else if (line.starts_with("After ") && line.ends_with(':'))
            heading_ = "aco-" + toBytes(toQString(line.substr(6)).chopped(1).toLower().replace(u' ', u'-'));
    }

    std::vector<Snapshot> all_;
    const ShaderStage* stage_ = nullptr;
    std::string heading_;
    bool isOpen_ = false;
};

/// Intel's has a note before it, and the description of a message on a line of its own.
void appendAssembly(std::string& assembly, std::string_view line) {
    if (line.starts_with(' ') && contains(line, "MsgDesc") && !assembly.empty())
        assembly.replace(assembly.size() - 1, 1, " ").append(trimmed(line)).push_back('\n');
    else if (line.starts_with("Push constant") || trimmed(line).starts_with("RANGE"))
        assembly.append("// ").append(line).push_back('\n');
    else if (!line.empty())
        assembly.append(line).push_back('\n');
}

} // namespace

std::vector<Snapshot> snapshotsIn(std::string_view dumps) {
    return DumpReader().read(textAfter(dumps, kPipelineStart));
}

std::string complaintsIn(std::string_view dumps) {
    static const QRegularExpression complaint(
        R"(\A(error: |MESA[-:]|radv[:/]|ACO ERROR|SPIR-V (WARNING|parsing FAILED))|Assertion|\A    (Unsupported|In file|Unhandled|Invalid))");
    std::string lines;
    for (const std::string_view line : splitLines(dumps))
        if (toQString(line.substr(0, 200)).contains(complaint))
            lines.append(line).push_back('\n');
    return lines;
}

std::vector<Executable> executablesIn(std::string_view report) {
    std::vector<Executable> all;
    for (const std::string_view line : splitLines(report)) {
        if (line.starts_with("*** executable ")) {
            const QStringList words = toQString(line).split(u' ');
            Executable& executable = all.emplace_back(Executable{.width = words.value(3).toInt()});
            for (const ShaderStage& stage : kShaderStages)
                executable.stage = (words.value(2).toUInt() & stage.bit) != 0 ? &stage : executable.stage;
        } else if (all.empty() || (line.starts_with("*** statistic ") &&
                                   (line.ends_with("hash") || line.ends_with("Hash")))) {
            continue;
        } else if (line.starts_with("*** statistic ")) {
            all.back().statistics.append(line.substr(4)).push_back('\n');
        } else {
            appendAssembly(all.back().assembly, line);
        }
    }
    std::erase_if(all, [](const Executable& each) { return each.stage == nullptr || each.assembly.empty(); });
    return all;
}

} // namespace irscope::mesa
