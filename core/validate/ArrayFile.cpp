#include "core/validate/ArrayFile.h"

#include "core/support/Files.h"

#include <QFile>
#include <QRegularExpression>
#include <QtEndian>

namespace irscope::validate {
namespace {

constexpr QByteArrayView kNumpyMagic("\x93NUMPY");

/// Takes the header off the bytes.
Result<> readNumpyHeader(const QString& path, QByteArray& bytes, protocol::Argument& argument) {
    const qsizetype lengthAt = kNumpyMagic.size() + 2;
    const bool isFirstVersion = bytes.mid(kNumpyMagic.size(), 1) == "\x01";
    const QByteArray length = bytes.mid(lengthAt, isFirstVersion ? 2 : 4).leftJustified(4, '\0');
    const qsizetype end =
        lengthAt + (isFirstVersion ? 2 : 4) + qFromLittleEndian<quint32>(length.constData());
    const QString header = QString::fromLatin1(bytes.left(end));
    bytes = bytes.mid(end);

    static const QRegularExpression description(R"('descr':\s*'[<|=]([biuf])([1248])')");
    static const QRegularExpression dimensions(R"('shape':\s*\(([\d, ]*)\))");
    const QRegularExpressionMatch type = description.match(header);
    const std::string name =
        (type.captured(1) == "f" ? 'f' : 'i') + std::to_string(8 * type.captured(2).toInt());
    const auto* known = std::ranges::find(protocol::kElementTypeNames, name);
    if (known == protocol::kElementTypeNames.end() || header.contains("'fortran_order': True"))
        return fail(
            path + " is no array of little-endian integers or floats in C order",
            "Save it with numpy.save(path, numpy.ascontiguousarray(array, dtype='<f4')), or the like.");
    argument.type = static_cast<protocol::ElementType>(known - protocol::kElementTypeNames.begin());

    std::vector<std::uint32_t> shape;
    double elements = 1;
    for (const QString& size :
         dimensions.match(header).captured(1).remove(u' ').split(u',', Qt::SkipEmptyParts)) {
        shape.insert(shape.begin(), size.toUInt());
        elements *= size.toDouble();
    }
    if (elements * protocol::bytesOf(*argument.type) != static_cast<double>(bytes.size()))
        return fail(path + " does not hold as many elements as its header says",
                    "It may be cut short. Save it again.");
    if (shape.size() > 1 && shape.size() <= 4 && shape.front() == 4)
        argument.shape.assign(shape.begin() + 1, shape.end());
    return {};
}

} // namespace

Result<> readArrayFile(const QString& path, protocol::Argument& argument) {
    constexpr qint64 kMostBytes = protocol::kMostBytesOfBuffer;
    QFile file;
    TRY(openForReading(file, path));
    QByteArray bytes = file.size() <= kMostBytes ? file.read(kMostBytes + 1) : QByteArray();
    if (std::max(file.size(), qint64{bytes.size()}) > kMostBytes)
        return fail(QString("%1 is larger than the limit of %2 MB for a buffer")
                        .arg(path, QString::number(kMostBytes >> 20)),
                    "Give a part of it.");
    if (bytes.startsWith(kNumpyMagic))
        TRY(readNumpyHeader(path, bytes, argument));
    else if (suffixOf(path) == "npy" || suffixOf(path) == "npz")
        return fail(path + " is not in NumPy's .npy format", "Save one array with numpy.save.");
    if (bytes.isEmpty())
        return fail(path + " holds no elements", "Give a file that has some.");
    argument.fill = protocol::Fill::Bytes;
    argument.bytes = bytes.toStdString();
    return {};
}

} // namespace irscope::validate
