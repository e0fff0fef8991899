#include "core/replay/Destination.h"

#include "core/job/DumpNames.h"
#include "core/support/Text.h"
#include "core/trace/Trace.h"

#include <filesystem>

namespace irscope {
namespace {

namespace fs = std::filesystem;

/// Links and other spellings of its path count too.
bool isInputOf(const Job& job, const fs::path& file) {
    QStringList inputs{job.input.path == "stdin" ? "/dev/stdin" : job.input.path, job.options.ocloc,
                       job.plan.dumps};
    inputs << job.options.plugins;
    for (const protocol::File& header : job.input.headers.files)
        inputs << toQString(header.name);
    std::error_code ignored;
    const bool isAmongDumps =
        fs::equivalent(fs::canonical(file, ignored).parent_path(), toBytes(job.plan.dumps), ignored) &&
        DumpName::parse(toQString(file.filename().native()));
    return isAmongDumps || std::ranges::any_of(inputs, [&](const QString& input) {
               return fs::equivalent(toBytes(input), file, ignored);
           });
}

/// The first name beside `path` that is free, or holds only what an interrupted recording left.
QString partialPathFor(const QString& path) {
    for (int number = 1;; ++number) {
        const QString candidate = path + ".partial" + (number > 1 ? QString::number(number) : QString());
        if (std::error_code ignored; !fs::exists(fs::symlink_status(toBytes(candidate), ignored)))
            return candidate;
        const Result<Trace> left = Trace::open(candidate);
        if (left && left->marks().isEmpty() && !RecorderLock::isHeld(candidate) &&
            (left->run().outcome == Outcome::Unfinished || left->run().outcome == Outcome::Cancelled))
            return candidate;
    }
}

/// SQLite would apply a journal to whatever file has that name next.
void removeJournalOf(const QString& file) {
    std::error_code ignored;
    fs::remove(toBytes(file + "-journal"), ignored);
}

} // namespace

Result<> Destination::claim(const Job& job, const QString& path, bool isForced) {
    const auto refuse = [&](const QString& cause, const QString& remedy = "Choose another path for it.") {
        return fail(
            {.cause = "cannot write the trace: " + cause, .remedy = remedy, .place = Place{.file = path}});
    };
    const fs::path place = toBytes(path);
    std::error_code error;
    existed_ = fs::exists(place, error);
    if (existed_ && !fs::is_regular_file(place, error))
        return refuse("this is not a regular file");
    if (existed_ && isInputOf(job, place))
        return refuse("this is the input, or a file that the compiler reads with it");
    if (!fs::is_directory(fs::absolute(place, error).parent_path(), error))
        return refuse("its folder does not exist");

    TRY(pathLock_.take(path));
    const bool replaces = fs::file_size(place, error) > 0;
    if (replaces && !isForced && !Trace::isTraceFile(path))
        return refuse("this file exists, and is no trace",
                      "Choose another path, or add --force to replace it.");
    path_ = path;
    file_ = replaces ? partialPathFor(path) : path;
    if (replaces)
        TRY(fileLock_.take(file_));
    clear();
    return {};
}

void Destination::clear() const {
    std::error_code ignored;
    fs::resize_file(toBytes(file_), 0, ignored);
    removeJournalOf(file_);
}

void Destination::abandon() const {
    clear();
    if (std::error_code ignored; file_ != path_ || !existed_)
        fs::remove(toBytes(file_), ignored);
}

Result<> Destination::complete() {
    if (file_ == path_)
        return {};
    removeJournalOf(path_);
    std::error_code error;
    fs::rename(toBytes(file_), toBytes(path_), error);
    if (error)
        return fail("cannot replace " + path_ + ": " + toQString(error.message()),
                    "The new trace is " + file_ + u'.');
    file_ = path_;
    return {};
}

} // namespace irscope
