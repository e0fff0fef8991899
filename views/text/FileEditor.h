// An editor for the text of a file, which it saves without ever dropping someone's changes unasked.
#pragma once

#include "core/support/Result.h"
#include "views/text/Editor.h"

namespace irscope {

class FileEditor : public Editor {
    Q_OBJECT

public:
    explicit FileEditor(const QString& name);

    /// `text` is what the file held when it was read. With an empty `path`, the text has no file to go to.
    void open(const QString& path, std::string_view text, const Dialect& dialect);
    const QString& path() const { return path_; }

    /// Asks first if the file has changed since it was read, and gives false if the user then declines.
    Result<bool> save();

    /// Asks for a path if the text has no file, and from then on edits that file.
    Result<bool> saveOrAskForPath(const QString& proposedName);

    /// True at once without unsaved changes. Otherwise it asks whether to save them or to drop them.
    bool mayDiscard(const QString& name);

private:
    Result<bool> write(const QString& path);

    QString path_;
    std::string onDisk_; ///< what the file held when it was last read or written here
    const Dialect* dialect_ = &plainText();
};

} // namespace irscope
