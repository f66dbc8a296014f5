#pragma once

#include <stdexcept>

namespace limen {

/// The base of every error whose message is written for the user.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A step, parameter or order of steps that cannot run on any image.
struct RecipeError : Error {
  using Error::Error;
};

/// A step that cannot run on this image, such as a method that does not converge.
struct StepError : Error {
  using Error::Error;
};

/// A GPU failure or out-of-memory condition. The operation can be retried on the CPU.
struct DeviceError : Error {
  using Error::Error;
};

/// Ends work whose stop token was triggered. It is no Error, so that nothing reports it as a failure.
struct OperationCancelled {};

}  // namespace limen
