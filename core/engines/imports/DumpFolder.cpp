#include "core/engines/imports/DumpFolder.h"

#include "core/job/Archive.h"
#include "core/support/Files.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QDirIterator>
#include <QRegularExpression>

#include <QDateTime>
#include <map>

namespace irscope::importing {
namespace {

constexpr qsizetype kMaxKernelsToName = 4;
constexpr const char* kInputOfVectorCompiler = "igc_input";

/// By the number of the product family, which `_cmd.txt` has.
constexpr auto kDevices = std::to_array<std::pair<int, const char*>>(
    {{18, "skl"},   {19, "kbl"},         {20, "cfl"},   {22, "bxt"},     {23, "glk"},     {26, "icllp"},
     {28, "ehl"},   {29, "tgllp"},       {30, "rkl"},   {31, "adl-s"},   {32, "adl-p"},   {33, "adl-n"},
     {1210, "dg1"}, {1250, "xe-hp-sdv"}, {1270, "dg2"}, {1271, "pvc"},   {1272, "mtl"},   {1273, "arl-h"},
     {1274, "bmg"}, {1275, "lnl-m"},     {1300, "ptl"}, {1340, "nvl-s"}, {1360, "nvl-p"}, {1380, "cri"}});

/// The names that listings have for platforms, where ocloc would take them for a family, or not at all.
constexpr auto kPlatforms = std::to_array<std::pair<const char*, const char*>>({{"arl", "arl-h"},
                                                                                {"xe2", "bmg"},
                                                                                {"xe3", "ptl"},
                                                                                {"nvl", "nvl-p"},
                                                                                {"xe3p_cri", "cri"},
                                                                                {"xe_hp", "xe-hp-sdv"},
                                                                                {"icl", "icllp"}});

QString capture(const char* pattern, const std::string& text) {
    return QRegularExpression(pattern).match(toQString(std::string_view(text).substr(0, 4096))).captured(1);
}

} // namespace

Result<DumpFolder> DumpFolder::open(const QString& path, const QString& program, bool needsModules) {
    DumpFolder folder;
    if (!QFileInfo(path).isDir())
        TRY(folder.unpack(path, needsModules));
    for (QDirIterator each(path, QDir::Files, QDirIterator::Subdirectories);
         !folder.unpacked_ && each.hasNext();) {
        const QFileInfo file(each.next());
        if (const std::optional<DumpName> name = DumpName::parse(file.fileName());
            name && !folder.paths_.contains(name->file)) {
            folder.files_.push_back(*name);
            folder.paths_[name->file] = file.filePath();
        } else if (!name && file.suffix() == "g4") {
            folder.unhashed_ << file.fileName();
            folder.paths_[file.fileName()] = file.filePath();
        }
    }
    std::ranges::sort(folder.files_, {}, &DumpName::file);
    TRY(folder.choose(path, program));
    return folder;
}

/// The files get numbers for names, so nothing in the archive has a say in where they land.
Result<> DumpFolder::unpack(const QString& path, bool needsModules) {
    unpacked_ = std::make_shared<ScratchFolder>();
    return visitArchive(contentOf(path), [&](const QString& file, const auto& read) -> Result<> {
        const std::optional<DumpName> name = DumpName::parse(file);
        if (!name || paths_.contains(file))
            return {};
        files_.push_back(*name);
        paths_[file] = unpacked_->filePath(QString::number(files_.size()));
        if (name->suffix == "ll" && !needsModules && name->subject != "beforeUnification")
            return {};
        const std::string bytes = TRY(read());
        if (QFile copy(paths_[file]);
            !copy.open(QFile::WriteOnly) || copy.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes))
            return fail("cannot unpack the archive: " + copy.errorString(),
                        "Set TMPDIR to a folder with more room.");
        return {};
    });
}

Result<> DumpFolder::choose(const QString& path, const QString& program) {
    std::map<QString, QStringList> kernels;
    for (const DumpName& name : files_)
        if (name.suffix == "ll" || name.suffix == "asm" ||
            ((name.subject.isEmpty() || name.subject == kInputOfVectorCompiler) && name.suffix == "spv"))
            kernels[name.program];
    const QString wanted = program.toLower().remove(QRegularExpression(".*asm|^0x"));
    const auto matches = [&](const auto& entry) { return entry.first.startsWith(wanted); };
    if (std::ranges::count_if(kernels, matches) == 1) {
        const QString hash = std::ranges::find_if(kernels, matches)->first;
        std::erase_if(files_, [&](const DumpName& name) { return name.program != hash; });
        return {};
    }

    Error error{
        .cause = kernels.empty()    ? "this is a folder or an archive without any of IGC's dumps"
                 : wanted.isEmpty() ? QString("these are the dumps of %1 programs").arg(kernels.size())
                                    : "'" + program + "' is not the start of exactly one of these programs",
        .remedy = kernels.empty()
                      ? "IGC_ShaderDumpEnableAll=1 makes them; their names start with OCL_asm or VC_asm."
                      : "Pick one with --program HASH.",
        .place = Place{.file = path}};
    for (const DumpName& name : files_)
        if (name.suffix == "asm" && kernels[name.program].size() <= kMaxKernelsToName)
            kernels[name.program] << capture(R"(//\.kernel (\S+))", read(name));
    for (auto& [hash, names] : kernels) {
        names.removeDuplicates();
        error.programs << hash + "  " +
                              (names.empty()
                                   ? "no assembly"
                                   : names.join(", ") + (names.size() > kMaxKernelsToName ? ", ..." : ""));
    }
    return fail(std::move(error));
}

std::vector<DumpName> DumpFolder::finalizerDumpsNamedFor(const QString& kernel) const {
    std::vector<DumpName> dumps;
    for (const QString& file : unhashed_)
        if (file.startsWith(kernel + u'.'))
            dumps.push_back({.file = file,
                             .subject = file.sliced(kernel.size() + 1).section(u'.', 0, -2),
                             .suffix = "g4"});
    std::ranges::sort(dumps, {}, &DumpName::file);
    const auto timeOf = [this](const DumpName& name) { return QFileInfo(paths_[name.file]).lastModified(); };
    if (const QDateTime start = dumps.empty() ? QDateTime() : timeOf(dumps.front()); start.isValid())
        std::erase_if(dumps, [&](const DumpName& name) { return timeOf(name) < start; });
    return dumps;
}

std::string DumpFolder::read(const DumpName& name) const {
    return paths_.contains(name.file) ? contentOf(paths_[name.file]) : std::string();
}

std::string DumpFolder::read(const QString& subject, const QString& suffix) const {
    const auto found = std::ranges::find_if(
        files_, [&](const DumpName& name) { return name.subject == subject && name.suffix == suffix; });
    return found != files_.end() ? read(*found) : std::string();
}

/// SPIR-V comes first, since OpenCL C is dumped without its headers.
std::optional<Input> DumpFolder::input() const {
    for (const char* suffix : {"spv", "bc", "cl"}) {
        std::string bytes = read({}, suffix);
        bytes = bytes.empty() ? read(kInputOfVectorCompiler, suffix) : bytes;
        if (std::string_view(suffix) == "cl")
            std::erase(bytes, '\0');
        if (Result<Input> found = recognizeInput(files_.front().program + u'.' + suffix, std::move(bytes)))
            return *std::move(found);
    }
    return std::nullopt;
}

QString DumpFolder::device() const {
    const int family = capture("-device 0x([0-9a-f]+)", read("cmd", "txt")).toInt(nullptr, 16);
    if (const auto* known = std::ranges::find(kDevices, family, &std::pair<int, const char*>::first);
        known != kDevices.end())
        return known->second;
    const auto assembly = std::ranges::find(files_, "asm", &DumpName::suffix);
    return assembly != files_.end() ? deviceOfPlatform(read(*assembly)) : QString();
}

QString deviceOfPlatform(const std::string& listing) {
    const QString platform = capture(R"(//\.platform (\w+?)(?:XT)?\b)", listing).toLower();
    const auto* known =
        std::ranges::find_if(kPlatforms, [&](const auto& each) { return platform == each.first; });
    return known != kPlatforms.end() ? known->second : platform;
}

QString DumpFolder::options() const {
    // The vector compiler puts the file's name above them, between two rules.
    static const QRegularExpression heading(R"(\A-{8,}\s+\S+\s+-{8,})");
    return toQString(read("options", "txt")).remove(QChar(0)).remove(heading).trimmed();
}

} // namespace irscope::importing
