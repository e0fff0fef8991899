// Turns nodes into entries that say what they mean. What no schema knows stays raw.
#pragma once

#include "core/analysis/metadata/Nodes.h"

namespace irscope::metadata {

struct Entry {
    QString key; ///< matches it with its earlier self
    QString value;
    QString raw;           ///< the operand as written, where `value` says it differently
    Operand source;        ///< the node behind it, if any
    QList<Entry> children; ///< shared between copies, until one is changed
    /// Its children are the operands of `source`, to be had from `rawChildren`. Raw nodes can form cycles.
    bool isRaw = false;
};

/// One of the module's `roots`, by its schema.
Entry decodeRoot(const Module& module, const Module::Root& root, char idTable);

/// A function's own attachments, with OpenCL's `kernel_arg_*` lists as a row for each argument.
Entry decodeAttachments(const Module& module, const QString& function, const FunctionHeader& header);

QList<Entry> rawChildren(const Nodes& nodes, const Node& node);

} // namespace irscope::metadata
