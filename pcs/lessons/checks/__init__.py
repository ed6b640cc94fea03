"""One module for each lesson. Each public function in it checks the exercise of that name."""
