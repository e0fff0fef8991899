// Draws the icons in the colours of the theme.
#include "views/theme/Theme.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace irscope::theme {
namespace {

class TintedIcon final : public QIconEngine {
public:
    TintedIcon(QString name, QColor Colors::* color) : name_(std::move(name)), color_(color) {}

    QIconEngine* clone() const override { return new TintedIcon(name_, color_); }

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(area, pixmap(area.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QString color = (mode == QIcon::Disabled ? colors().border : colors().*color_).name();
        const QString key = name_ + color + QString::number(size.width());
        QPixmap result;
        QFile source(":/icons/" + name_ + ".svg");
        if (QPixmapCache::find(key, &result) || !source.open(QFile::ReadOnly))
            return result;
        result = QPixmap(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        QSvgRenderer(source.readAll().replace("currentColor", color.toLatin1())).render(&painter);
        painter.end();
        QPixmapCache::insert(key, result);
        return result;
    }

private:
    QString name_;
    QColor Colors::* color_;
};

} // namespace

QIcon icon(const QString& name, QColor Colors::* color) {
    return QIcon(new TintedIcon(name, color));
}

} // namespace irscope::theme
