console.log('007');
