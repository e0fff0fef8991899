#include "core/support/Text.h"

#include <QRegularExpression>

#include <bit>

namespace irscope {

QString toQString(std::string_view bytes) {
    QString text = QString::fromUtf8(bytes);
    if (!text.contains(QChar::ReplacementCharacter))
        return text;
    text.clear();
    while (!bytes.empty()) {
        // A character's first byte starts with as many ones as the character has bytes.
        const auto first = static_cast<unsigned char>(bytes.front());
        const std::string_view character = bytes.substr(0, std::max(std::countl_one(first), 1));
        const bool isValid = QByteArrayView(character).isValidUtf8();
        text += isValid ? QString::fromUtf8(character)
                        : QChar(QChar::ReplacementCharacter) + QString::number(first, 16).toUpper();
        bytes.remove_prefix(isValid ? character.size() : 1);
    }
    return text;
}

std::string toBytes(const QString& text) {
    static const QRegularExpression escape(R"(\x{FFFD}([89A-F][0-9A-F]))");
    std::string bytes;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : escape.globalMatch(text)) {
        bytes += text.sliced(copied, match.capturedStart() - copied).toStdString();
        bytes += static_cast<char>(match.captured(1).toInt(nullptr, 16));
        copied = match.capturedEnd();
    }
    return bytes + text.sliced(copied).toStdString();
}

} // namespace irscope
