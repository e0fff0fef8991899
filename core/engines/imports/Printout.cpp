#include "core/engines/imports/Printout.h"

#include "core/ir/Dialects.h"
#include "core/support/Text.h"

namespace irscope::importing {
namespace {

constexpr std::string_view kMachineStart = "# Machine code for function ";

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

/// The sigil and the name, with its quotes if it has any.
std::string_view nameAt(std::string_view text) {
    const bool isQuoted = text.size() > 1 && text[1] == '"';
    const std::size_t end = isQuoted ? text.find('"', 2) : text.find_first_of(" (,)", 1);
    return text.substr(0, isQuoted && end != std::string_view::npos ? end + 1 : end);
}

std::string unquoted(std::string_view name) {
    return name.empty() ? std::string() : unescapedName(name).toStdString();
}

bool belongsInBody(std::string_view line) {
    return line.empty() || (line.starts_with("  ") && !trimmed(line).starts_with('^')) ||
           !llvmIr().labelIn(line).empty();
}

class Reader {
public:
    explicit Reader(std::string_view text) : rest_(text) {}

    Printout read() {
        bool hasStarted = false;
        while (next()) {
            // What follows is the compiler's own output.
            if (line_.starts_with("; ModuleID") && (hasStarted || !printout_.loops.empty()))
                break;
            printout_.isWhole |= line_.starts_with("; ModuleID") || line_.starts_with("source_filename") ||
                                 line_.starts_with("target ") || line_.starts_with("attributes #");
            readTopLevel();
            hasStarted = !printout_.pieces.empty();
        }
        if (!header_.empty())
            add(PartKind::Header, {}, header_);
        printout_.isWhole &= !isCutShort_;
        return std::move(printout_);
    }

private:
    bool next() {
        if (rest_.empty())
            return false;
        const std::size_t end = rest_.find('\n');
        line_ = rest_.substr(0, end);
        line_ =
            line_.substr(0, line_.find_last_not_of(" \t\r") + 1); // a terminal pads what is copied from it
        rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + 1);
        return true;
    }

    std::string ownLine() const { return std::string(line_) + '\n'; }

    void add(PartKind kind, std::string name, std::string text) {
        printout_.pieces.push_back({.kind = kind, .name = std::move(name), .text = std::move(text)});
    }

    void readTopLevel() {
        const bool assigns = contains(line_, " = ");
        if (line_.starts_with("; Function Attrs:") || line_.starts_with("; Unknown intrinsic")) {
            preamble_ += ownLine();
        } else if (line_.starts_with("define ")) {
            readFunction();
        } else if (line_.starts_with("declare ")) {
            add(PartKind::Function, firstGlobalIn(line_).toStdString(),
                std::exchange(preamble_, {}) + ownLine());
        } else if (line_.starts_with(kMachineStart)) {
            readMachineFunction();
        } else if (line_ == "; Preheader:" || line_ == "; Loop:") {
            readLoop();
        } else if (line_.starts_with("target ") || line_.starts_with("module asm ") ||
                   (assigns && line_.starts_with('$'))) {
            header_ += ownLine();
        } else if (assigns &&
                   (line_.starts_with("attributes #") || (line_.starts_with('!') && isDigit(line_[1])))) {
            printout_.definitions.append(line_).push_back('\n');
        } else if (assigns && (line_.starts_with('!') || line_.starts_with('@') ||
                               (line_.starts_with('%') && contains(line_, " = type ")))) {
            add(line_[0] == '!'   ? PartKind::NamedMetadata
                : line_[0] == '@' ? PartKind::Global
                                  : PartKind::Type,
                unquoted(nameAt(line_)), ownLine());
        }
    }

    void readFunction() {
        std::string name = firstGlobalIn(line_).toStdString();
        std::string text = std::exchange(preamble_, {}) + ownLine();
        while (next() && line_ != "}")
            if (belongsInBody(line_))
                text.append(line_).push_back('\n');
        isCutShort_ = line_ != "}";
        if (!isCutShort_)
            add(PartKind::Function, std::move(name), text + "}\n");
    }

    /// Without its properties, and without the slot indexes that it has while registers are allocated.
    void readMachineFunction() {
        const std::string_view title = line_.substr(kMachineStart.size());
        const std::string name(title.substr(0, title.rfind(": ")));
        std::string text = std::string(kMachineStart) + name + '\n';
        bool hasBlocks = false;
        while (next() && !line_.starts_with("# End machine code")) {
            std::string_view line = line_;
            if (const std::size_t tab = line.find_first_not_of("0123456789B");
                tab < line.size() && line[tab] == '\t')
                line.remove_prefix(tab + 1);
            hasBlocks |= line.starts_with("bb.");
            if (line.empty() || line.starts_with(' ') || line.starts_with("bb.") || line.starts_with("; ") ||
                !hasBlocks)
                text.append(line).push_back('\n');
        }
        while (text.ends_with("\n\n"))
            text.pop_back();
        if (hasBlocks && line_.starts_with("# End machine code"))
            add(PartKind::MachineFunction, name, std::move(text));
    }

    void readLoop() {
        std::string text = ownLine();
        const auto startsNext = [&] {
            return rest_.starts_with("; Preheader:") || rest_.starts_with("; ModuleID") ||
                   (rest_.starts_with("; Loop:") && contains(text, "; Loop:"));
        };
        while (!startsNext() && next())
            if (belongsInBody(line_) || line_ == "; Loop:" || line_.starts_with("; Exit blocks"))
                text.append(line_).push_back('\n');
        printout_.loops.push_back(std::move(text));
    }

    std::string_view rest_;
    std::string_view line_;
    std::string preamble_;
    std::string header_;
    bool isCutShort_ = false;
    Printout printout_;
};

} // namespace

Printout Printout::of(std::string_view text) {
    return Reader(text).read();
}

std::vector<std::string> Printout::functions() const {
    std::vector<std::string> names;
    for (const Piece& piece : pieces)
        if (piece.kind == PartKind::MachineFunction ||
            (piece.kind == PartKind::Function && piece.text.ends_with("\n}\n")))
            names.push_back(piece.name);
    return names;
}

} // namespace irscope::importing
