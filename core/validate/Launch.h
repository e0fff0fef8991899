// How users write a launch: on the command line, in the window, in a file, and in the trace.
#pragma once

#include "core/protocol/Launch.h"
#include "core/trace/Trace.h"

#include <QJsonObject>

namespace irscope::validate {

using protocol::Launch;

/// Where the files of a launch are looked for. One that comes with a trace has none, and cannot name any
/// file.
using Folder = std::optional<QString>;

/// "16", "8,8" or "4x4x2". Empty stays empty.
Result<std::vector<std::uint32_t>> parseSize(const QString& text);
QString toString(const std::vector<std::uint32_t>& size);

/// `value` is numbers, a fill or a file, and then options such as ",count=64".
Result<protocol::Argument> parseArgument(const QString& name, const QString& value,
                                         const Folder& folder = QString());
/// What `parseArgument` reads back.
QString toString(const protocol::Argument& argument);

/// Adds the argument, in place of one with its name.
void setArgument(Launch& launch, protocol::Argument argument);

/// The groups or work-items of a size. It stops just past the limit of work-items.
std::uint64_t productOf(const std::vector<std::uint32_t>& size);

/// Refuses sizes beyond the interpreter's limits.
Result<> check(const Launch& launch);

/// "2×2 groups of 8×8"
QString describeSizes(const Launch& launch);

QJsonObject toJson(const Launch& launch);
Result<Launch> parseLaunch(const QByteArray& json, const Folder& folder = QString());
Result<Launch> readLaunch(const QString& path);
Result<> saveLaunch(const Launch& launch, const QString& path);

/// A trace keeps one launch for each kernel.
void keepLaunch(const Trace& trace, const Launch& launch);
Result<std::optional<Launch>> keptLaunch(const Trace& trace, const QString& kernel);

} // namespace irscope::validate
