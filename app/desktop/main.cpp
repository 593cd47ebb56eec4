#include "desktop/window/application.h"
#include "desktop/window/main_window.h"
#include "desktop/window/window_benchmark.h"

#include <QJsonDocument>
#include <QTimer>

#include <iostream>

namespace tessera {
namespace {

struct DesktopOptions {
    Launch launch;
    std::optional<double> benchmarkSeconds;
};

int runWindow(const DesktopOptions& options, char** argv, const Stopwatch& sinceLaunch) {
    const Scenario scenario = options.launch.load();
    // Qt would abort.
    if (!environmentValue("DISPLAY") && !environmentValue("WAYLAND_DISPLAY") &&
        !environmentValue("QT_QPA_PLATFORM")) {
        throw Error("there is no display to open a window on; tessera-cli runs without one");
    }
    // Qt is shown only the program's name, as the options are not for it.
    int argumentCount = 1;
    const Application application(argumentCount, argv);
    MainWindow window(options.launch, scenario);
    window.show();
    if (!options.benchmarkSeconds) {
        QTimer::singleShot(0, &window, &MainWindow::offerRecovery);
        return Application::exec();
    }
    const QJsonObject figures =
        benchmarkWindow(window.workbench(), sinceLaunch, *options.benchmarkSeconds);
    std::cout << QJsonDocument(figures).toJson().toStdString() << std::flush;
    return std::cout ? 0 : kExitFailure;
}

} // namespace
} // namespace tessera

int main(int argc, char** argv) {
    using namespace tessera;
    const Stopwatch sinceLaunch;
    DesktopOptions options;
    const auto declare = [&](Command command) {
        command.modelOptions(options.launch.model);
        command.executionOptions(options.launch.execution);
        command.sharingOptions(options.launch.execution.settings);
        command.noSkipFlag(options.launch.execution.settings);
        command.flag("--play", options.launch.play, "Start playing at once");
        command.option(
            "--benchmark", "SECONDS", "Measure the window for this long, print JSON and quit",
            [&](const std::string& text) { options.benchmarkSeconds = parseSeconds(text, 3600); });
    };
    return runProgram("tessera", "A desktop laboratory for grid simulations.", argc, argv, declare,
                      [&] {
                          options.launch.welcomes =
                              options.launch.model == ModelOptions{} && !options.benchmarkSeconds;
                          return runWindow(options, argv, sinceLaunch);
                      });
}
