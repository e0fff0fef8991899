#include "core/job/DumpNames.h"

#include <QRegularExpression>

namespace irscope {

std::optional<DumpName> DumpName::parse(const QString& file) {
    // A retry's number comes before the subject, or in older releases after the name of a stage.
    static const QRegularExpression pattern(
        R"((OCL|VC)_asm([0-9a-f]+)(?:_(?:nos|pso)[0-9a-f]+)*(?:_(\d{1,2})(?=_))?_?(.*?)\.(visa\.ll|\w+)\z)");
    static const QRegularExpression retriedStage(R"(\A([A-Za-z_]+)_(\d{1,2})\z)");
    const QRegularExpressionMatch match = pattern.match(file);
    if (!match.hasMatch())
        return std::nullopt;
    DumpName name{.file = file,
                  .program = match.captured(2),
                  .ofVectorCompiler = match.captured(1) == "VC",
                  .retry = match.captured(3).toInt(),
                  .subject = match.captured(4),
                  .suffix = match.captured(5).toLower()};
    if (const QRegularExpressionMatch stage = retriedStage.match(name.subject);
        stage.hasMatch() && name.suffix == "ll") {
        name.subject = stage.captured(1);
        name.retry = stage.captured(2).toInt();
    }
    return name;
}

} // namespace irscope
