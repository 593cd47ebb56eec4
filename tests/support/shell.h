#pragma once

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

#include <filesystem>
#include <memory>

namespace tessera::test {

/// A base for suites that run tessera-cli in a folder of their own, without a display.
class Shell {
protected:
    struct Outcome {
        int status;
        QString out;
        QString errors;

        QJsonObject json() const { return QJsonDocument::fromJson(out.toUtf8()).object(); }
    };

    std::unique_ptr<QTemporaryDir> folder_;
    QProcessEnvironment environment_;

    static QString program() { return QCoreApplication::applicationDirPath() + "/tessera-cli"; }
    std::filesystem::path file(const QString& name) const {
        return folder_->filePath(name).toStdString();
    }

    void start(QProcess& process, const QString& arguments) const {
        process.setWorkingDirectory(folder_->path());
        process.setProcessEnvironment(environment_);
        process.start(program(), QProcess::splitCommand(arguments));
    }
    static Outcome outcomeOf(QProcess& process) {
        const bool ended =
            process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
        return {ended ? process.exitCode() : -1, process.readAllStandardOutput(),
                process.readAllStandardError()};
    }
    Outcome cli(const QString& arguments) const {
        QProcess process;
        start(process, arguments);
        return outcomeOf(process);
    }

    /// Under a shell's `ulimit` with these arguments.
    Outcome limited(const QString& limit, const QString& arguments) const {
        QProcess process;
        process.setWorkingDirectory(folder_->path());
        process.setProcessEnvironment(environment_);
        process.start("bash",
                      QStringList{"-c", "ulimit " + limit + R"(; exec "$0" "$@")", program()} +
                          QProcess::splitCommand(arguments));
        return outcomeOf(process);
    }

    /// Call it from `init`.
    void startAfresh() {
        folder_ = std::make_unique<QTemporaryDir>();
        environment_ = QProcessEnvironment::systemEnvironment();
        environment_.remove("DISPLAY");
    }
};

} // namespace tessera::test
