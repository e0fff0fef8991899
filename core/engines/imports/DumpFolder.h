// The files that IGC dumped for one program, in a folder or an archive.
#pragma once

#include "core/job/DumpNames.h"
#include "core/job/Job.h"
#include "core/support/ScratchFolder.h"

#include <QHash>

#include <memory>

namespace irscope::importing {

class DumpFolder {
public:
    /// `program` is the start of a hash, and may be empty if there is only one. An archive is unpacked into a
    /// temporary folder; without `needsModules` its .ll files are only listed.
    static Result<DumpFolder> open(const QString& path, const QString& program, bool needsModules = true);

    const std::vector<DumpName>& files() const { return files_; }
    std::string read(const DumpName& name) const;

    /// The first with this suffix and subject; empty if there is none.
    std::string read(const QString& subject, const QString& suffix) const;

    /// Older finalizers name their dumps for the kernel alone, so each try overwrites some of the last one's.
    /// These are the files of the last try, by the rest of their names, as "041.after.remat".
    std::vector<DumpName> finalizerDumpsNamedFor(const QString& kernel) const;

    /// Nothing if the dumps do not have it.
    std::optional<Input> input() const;
    QString device() const;
    QString options() const;

private:
    Result<> unpack(const QString& path, bool needsModules);
    Result<> choose(const QString& path, const QString& program);

    std::vector<DumpName> files_;
    QStringList unhashed_; ///< the names of those dumps
    QHash<QString, QString> paths_;
    std::shared_ptr<ScratchFolder> unpacked_;
};

/// A device of the platform that the header of Xe ISA names. Empty if it names none.
QString deviceOfPlatform(const std::string& listing);

} // namespace irscope::importing
