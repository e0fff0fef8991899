// Metadata nodes and function headers, parsed from their text as they are asked for.
#pragma once

#include "core/support/Memo.h"
#include "core/trace/Trace.h"

#include <map>

namespace irscope::metadata {

struct Operand {
    QString label; ///< of a field of a debug-info node, or of an attachment
    QString text;  ///< as written
    std::optional<std::uint32_t> node;

    std::optional<qlonglong> integer() const;
    std::optional<QString> string() const;
    /// The name of the function or variable, without the `@`.
    std::optional<QString> global() const;
    /// Without type, quotes or escapes.
    QString plain() const;
};

struct Node {
    QString kind; ///< "DIFile"; empty for a tuple
    bool distinct = false;
    std::vector<Operand> operands;

    /// An empty operand if there is none.
    const Operand& at(std::size_t index) const;
    const Operand& field(const QString& label) const;
};

/// From the line that defines a node, or named metadata.
Node parseNode(std::string_view line);

/// Not for use by two threads at once.
class Nodes {
public:
    explicit Nodes(DefinitionLookup lookup) : lookup_(std::move(lookup)) {}

    /// An empty node if the operand is none.
    const Node& operator[](const Operand& operand) const;

    /// The operand of a tuple that is a tuple starting with this string; an empty operand if there is none.
    const Operand& find(const Node& list, const QString& key) const;

    QString definitionOf(const Operand& operand) const;

private:
    DefinitionLookup lookup_;
    mutable std::unordered_map<std::uint32_t, Node> parsed_;
};

struct FunctionHeader {
    QStringList arguments; ///< "%x"
    QList<Operand> attachments;
    std::size_t hash = 0; ///< of both
};

/// By the content that a header is read from, so it serves one trace.
using HeaderMemo = Memo<ContentId, FunctionHeader>;

/// A module's metadata after one step.
struct Module {
    struct Root {
        QString name;
        Node list;
        std::shared_ptr<const Nodes> nodes;
        std::size_t hash = 0; ///< within a trace, the same only where the list and all below it is
    };

    std::shared_ptr<const Nodes> nodes;
    int lastAlteration = 0; ///< since this step, no node has changed
    std::vector<Root> roots;
    std::vector<std::pair<QString, FunctionHeader>> functions; ///< those with a body
    QHash<QString, std::size_t> functionIndices;

    const Root* root(const QString& name) const;
    const FunctionHeader* function(const QString& name) const;

    /// "%img", or "argument 1" where it has no name.
    QString argumentName(const QString& function, qlonglong index) const;

    /// Takes `!IGCMetadata` from a `kMetadataArtifact` instead.
    void useTrueMetadata(std::string text);
};

/// Empty for step -1.
Result<Module> moduleAfter(const Trace& trace, int step, HeaderMemo* headers = nullptr);

} // namespace irscope::metadata
