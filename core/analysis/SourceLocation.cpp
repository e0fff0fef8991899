#include "core/analysis/SourceLocation.h"

#include "core/support/Text.h"

#include <QDir>

namespace irscope {
namespace {

using metadata::Node;
using metadata::Nodes;
using metadata::Operand;

constexpr qint64 kMaxSourceBytes = 32 << 20;
constexpr int kMaxInliningDepth = 200;

Operand nodeAt(std::string_view text) {
    const std::vector<Reference> references = referencesIn(text);
    return references.empty() ? Operand() : Operand{.node = references.front().number};
}

const Node& attachedLocationOf(std::string_view line, const Nodes& nodes) {
    const std::size_t attachment = std::min(line.find("!dbg !"), line.find("debug-location !"));
    return nodes[attachment == std::string_view::npos ? Operand() : nodeAt(line.substr(attachment))];
}

std::optional<SourceLocation> locationIn(const Node& location, const Nodes& nodes) {
    const qlonglong number = location.field("line").integer().value_or(0);
    if (number == 0)
        return std::nullopt;
    const Node& scope = location.kind == "DILocation" ? nodes[location.field("scope")] : location;
    const Node& file = nodes[scope.field("file")];
    return SourceLocation{.directory = file.field("directory").plain(),
                          .file = file.field("filename").plain(),
                          .line = static_cast<int>(number),
                          .column = static_cast<int>(location.field("column").integer().value_or(0))};
}

/// Intel's front end calls the main file by a number, or by the name that irscope gave it.
bool isNameOfInput(const Job& job, const QString& file) {
    const QString name = QFileInfo(file).fileName();
    return job.input.isSource() && (name.toInt() > 0 || name == "input.cl" || name == job.input.fileName());
}

} // namespace

QString SourceLocation::toString() const {
    return irscope::toString(Place{.file = file, .line = line, .column = column});
}

std::optional<SourceLocation> locationOf(std::string_view line, const Nodes& nodes) {
    return locationIn(attachedLocationOf(line, nodes), nodes);
}

std::vector<SourceLocation> inlinedLocationsOf(std::string_view line, const Nodes& nodes) {
    std::vector<SourceLocation> locations;
    const Node* node = &attachedLocationOf(line, nodes);
    for (int depth = 0; !node->kind.isEmpty() && depth < kMaxInliningDepth; ++depth) {
        if (std::optional<SourceLocation> location = locationIn(*node, nodes))
            locations.push_back(*std::move(location));
        node = &nodes[node->field("inlinedAt")];
    }
    return locations;
}

std::string_view lineWithAttachments(const Excerpt& code, int line) {
    // A switch has them on its last line.
    auto last = code.lines.begin() + line;
    while (code.lines[line].text.ends_with('[') && last + 1 != code.lines.end() &&
           !last->text.starts_with("  ]"))
        ++last;
    return last->text;
}

Result<std::string> sourceOf(const Job& job, const SourceLocation& location) {
    const QString name = QFileInfo(location.file).fileName();
    if (const protocol::File* header = job.input.headers.find(location.file))
        return header->bytes;
    if (isNameOfInput(job, location.file))
        return job.input.bytes;
    if (const protocol::File* header =
            job.input.headers.find(QDir(location.directory).filePath(location.file)))
        return header->bytes;
    if (job.options.debugify && job.input.isLlvm() && location.directory == "/")
        return fail(
            "this debug info is synthetic: its lines count the input's instructions, and there is no source");

    const QDir beside = QFileInfo(QDir(job.directory).filePath(job.input.path)).dir();
    for (const QString& path :
         {QDir(beside.filePath(location.directory)).filePath(location.file), beside.filePath(name)})
        if (QFile file(path); QFileInfo(path).isFile() && file.open(QFile::ReadOnly))
            return file.read(kMaxSourceBytes).toStdString();
    return fail("cannot find the source file " + location.file, "Put it beside the input.");
}

QString sourceNameOf(const Job& job, const QString& file) {
    if (const protocol::File* header = job.input.headers.find(file))
        return toQString(header->name);
    return isNameOfInput(job, file) ? job.input.fileName() : file;
}

} // namespace irscope
