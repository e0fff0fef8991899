// The file that an editor's text may be saved to.
#pragma once

#include "core/support/Result.h"

namespace irscope {

/// Whether the user's edits may replace the file: it is a regular file that they can write, and no example.
bool isEditableFile(const QString& path);

/// The editable file that has exactly the text of an error's place: the input, or a header beside it. It is
/// empty if there is none, as when the text was unwrapped, decoded or stripped on the way in.
QString editableFileAt(const Place& place, const QString& inputPath);

} // namespace irscope
