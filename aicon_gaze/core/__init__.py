"""What every part of the model shares: signals, camera geometry and carrying maps along flow."""
